"""Picking what to report from a table: the room, or a card that the reporter can see just now."""

from collections.abc import Iterator

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from play import devices, rooms
from play.live.hub import hub
from play.pools import Side
from play.rules.base import Face
from play.rules.room.view import Viewer
from play.views.door import room_page


def faces_in(part: object) -> Iterator[Face]:
    if isinstance(part, Face):
        yield part
    elif isinstance(part, tuple):
        for inner in part:
            yield from faces_in(inner)


async def sides_in_sight(code: str, viewer: Viewer) -> list[Side] | None:
    live = (await rooms.kept(code)).live
    sight = live.sights.of(viewer)
    return sight and [live.pool[face] for face in dict.fromkeys(faces_in(sight))]


@require_safe
@room_page
def choose(request: HttpRequest, code: str) -> HttpResponse:
    if (sides := hub.call(sides_in_sight, code, Viewer(devices.who(request)))) is None:
        return redirect("play:table", code)
    return render(request, "play/report.html", {"code": code, "sides": sides})
