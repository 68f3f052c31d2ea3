"""A room's join address, and QR codes."""

import segno
from django.http import HttpRequest
from django.urls import reverse

from accounts import site_urls
from play.rules.room.state import Party


def join_url(request: HttpRequest, party: Party) -> str:
    """The room's URL at the address that the host chose, or at the default if this computer no longer has that one."""
    path = reverse("play:table", args=[party.code])
    if party.address.removesuffix(path) in site_urls.lan_choices():
        return party.address
    return site_urls.public_url(request, path)


def make_qr(address: str) -> segno.QRCode:
    return segno.make_qr(address, error="m")


def qr_data_uri(address: str) -> str:
    """A QR code of the address, for an image's `src`."""
    return make_qr(address).svg_data_uri(omitsize=True, border=3, light="#fffdf8")
