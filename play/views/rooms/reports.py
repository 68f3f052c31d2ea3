"""The page for choosing what to report from a table: the room, or a card that the reporter can see."""

from collections.abc import Iterator

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from play import devices
from play.live.hub import hub
from play.pools import PoolSide
from play.rooms import gateway
from play.rules.base import CardFace
from play.rules.room.view import Viewer
from play.views.decorators import room_page


def faces_in(part: object) -> Iterator[CardFace]:
    """Yield every card side in a page part, at any depth."""
    if isinstance(part, CardFace):
        yield part
    elif isinstance(part, tuple):
        for inner in part:
            yield from faces_in(inner)


async def visible_sides(code: str, viewer: Viewer) -> list[PoolSide] | None:
    live = (await gateway.get_scheduler(code)).live
    page_parts = live.room_views.of(viewer)
    return page_parts and [live.pool[face] for face in dict.fromkeys(faces_in(page_parts))]


@require_safe
@room_page
def choose(request: HttpRequest, code: str) -> HttpResponse:
    if (sides := hub.call(visible_sides, code, Viewer(devices.identify(request)))) is None:
        return redirect("play:table", code)
    return render(request, "play/rooms/report.html", {"code": code, "sides": sides})
