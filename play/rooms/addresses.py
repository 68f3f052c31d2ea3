"""A room's join address, and QR codes."""

import segno
from django.http import HttpRequest
from django.urls import reverse

from accounts import site_urls
from play.rules.room.state import Party


def join_url(request: HttpRequest, party: Party) -> str:
    """The address that the host chose, unless this computer has since lost it."""
    path = reverse("play:table", args=[party.code])
    if party.address.removesuffix(path) in site_urls.lan_choices():
        return party.address
    return site_urls.public_url(request, path)


def make_qr(address: str) -> segno.QRCode:
    return segno.make_qr(address, error="m")
