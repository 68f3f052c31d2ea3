"""What every page of a room goes through."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import segno
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import get_language
from django.views.decorators.cache import never_cache

from accounts import limits
from play import devices, models, moves, rooms, screens
from play.live.room import Closed
from play.live.storage import Unavailable
from play.rules.room.state import Room
from play.rules.room.view import Viewer

View = Callable[..., HttpResponse]
AWAY_FROM_THE_TABLE = 180_000  # how long somebody on one of a room's other pages still counts as present


def room_page(view: View) -> View:
    """Spells the code rightly, limits the guessing of codes, and answers for a room that is closed or unknown."""

    def page(request: HttpRequest, /, code: str, **rest: Any) -> HttpResponse:
        if (proper := rooms.spelt(code)) != code and proper and request.method == "GET":
            return redirect(request.path.replace(f"/r/{code}/", f"/r/{proper}/", 1))
        address = limits.address(request)
        try:
            # A party shares an address, so one clumsy thumb must not put out those who are already in.
            if (wait := limits.wait("wrong_codes", address, spend=False)) and not is_in(request, proper):
                return limits.too_many(request, wait)
            return view(request, proper, **rest)
        except Closed:
            closed = models.Room.objects.filter(code=proper).exists()
            limits.wait("wrong_codes", address, spend=not closed)
            return render(request, "play/no_room.html", {"code": proper, "closed": closed}, status=404)
        except moves.Flooding as error:
            context = {"cause": screens.explain(error), "code": proper}
            response = render(request, "play/unavailable.html", context, status=429)
            response["Retry-After"] = "1"
            return response
        except Unavailable as error:
            context = {"cause": screens.explain(error)}
            return render(request, "play/unavailable.html", context, status=503)

    return wraps(view)(never_cache(devices.remembered(page)))


def is_in(request: HttpRequest, code: str) -> bool:
    try:
        party, who = rooms.state_of(code).party, devices.who(request)
    except Closed:
        return False
    return bool(party.held_by(who)) or who.device in dict(party.screens)


def refusal(request: HttpRequest, code: str, cause: str) -> HttpResponse:
    return render(request, "play/unavailable.html", {"cause": cause, "code": code}, status=403)


def spend(request: HttpRequest, code: str) -> None:
    """Count this request as a move. Past the allowance, `room_page` answers 429."""
    rooms.spend(code, Viewer(devices.who(request)))


def step_aside(request: HttpRequest, code: str) -> Room:
    """The room, for a page beside the table."""
    return rooms.look(code, Viewer(devices.who(request)), get_language(), lease=AWAY_FROM_THE_TABLE).state


def qr(address: str) -> segno.QRCode:
    return segno.make_qr(address, error="m")
