"""The address that a room's QR code leads to."""

from django.http import HttpRequest
from django.urls import reverse

from accounts import links
from play.rules.room.state import Party


def join_url(request: HttpRequest, party: Party) -> str:
    """The address that the host chose, unless this computer has since lost it."""
    path = reverse("play:table", args=[party.code])
    if party.address.removesuffix(path) in links.lan_choices():
        return party.address
    return links.public_url(request, path)
