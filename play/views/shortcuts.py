"""Shortcuts shared by the views of a room."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import get_language

from play import devices
from play.rooms import gateway
from play.rules.room.state import Room
from play.rules.room.view import Viewer

SIDE_PAGE_LEASE_MS = 180_000  # how long somebody on one of a room's other pages still counts as present


def render_forbidden(request: HttpRequest, code: str, cause: str) -> HttpResponse:
    return render(request, "play/rooms/unavailable.html", {"cause": cause, "code": code}, status=403)


def count_as_move(request: HttpRequest, code: str) -> None:
    """Count this request against the rate limit on moves. Over the limit, `room_page` responds with 429."""
    gateway.check_rate_limit(code, Viewer(devices.identify(request)))


def load_room_as_present(request: HttpRequest, code: str) -> Room:
    """Return the room's state, and keep the visitor online while they are on a page that has no socket."""
    return gateway.load_page(code, Viewer(devices.identify(request)), get_language(), lease=SIDE_PAGE_LEASE_MS).state
