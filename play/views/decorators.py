"""Decorators for the pages of a room."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from accounts import ratelimit
from accounts.request_limits import Limits, Work
from play import devices, models
from play.live import dispatch
from play.live.db_threads import DatabaseUnavailable
from play.live.live_room import RoomClosed
from play.rendering import refusals
from play.rooms import gateway, lookup
from play.rules.base import MoveRefused
from play.rules.room import hosting, lobby
from play.rules.room.state import Party
from play.views.shortcuts import count_as_move, load_room_as_present, render_forbidden

View = Callable[..., HttpResponse]


def room_page(view: View) -> View:
    """Decorate a view that takes a room code.

    It normalizes the code, rate-limits wrong codes, sets the device cookie, and renders the error pages for a closed or
    unknown room, too many moves and an unavailable database. The page is served by the games' own threads.
    """

    def page(request: HttpRequest, /, code: str, **kwargs: Any) -> HttpResponse:
        if (normalized := lookup.normalize_code(code)) != code and normalized and request.method == "GET":
            return redirect(request.path.replace(f"/r/{code}/", f"/r/{normalized}/", 1))
        address = ratelimit.client_address(request)
        try:
            # Players often share an IP address, so one person's typos must not lock out those already in the room.
            if (wait := ratelimit.hit("wrong_codes", address, spend=False)) and not is_in_room(request, normalized):
                return ratelimit.too_many_requests(request, wait)
            return view(request, normalized, **kwargs)
        except RoomClosed:
            closed = models.Room.objects.filter(code=normalized).exists()
            ratelimit.hit("wrong_codes", address, spend=not closed)
            return render(request, "play/rooms/not_found.html", {"code": normalized, "closed": closed}, status=404)
        except dispatch.TooManyMoves as error:
            context = {"cause": refusals.translate(error), "code": normalized}
            response = render(request, "play/rooms/unavailable.html", context, status=429)
            response["Retry-After"] = "1"
            return response
        except DatabaseUnavailable as error:
            context = {"cause": refusals.translate(error)}
            return render(request, "play/rooms/unavailable.html", context, status=503)

    return Limits(work=Work.GAME)(wraps(view)(never_cache(devices.ensure_device_cookie(page))))


def is_in_room(request: HttpRequest, code: str) -> bool:
    try:
        party, who = gateway.get_state(code).party, devices.identify(request)
    except RoomClosed:
        return False
    return bool(party.held_by(who)) or who.device in dict(party.screens)


def host_page(view: Callable[[HttpRequest, Party], HttpResponse]) -> View:
    """Decorate a view that only the host may open, and only between games. The view gets the `Party`."""

    @room_page
    @wraps(view)
    def page(request: HttpRequest, code: str) -> HttpResponse:
        room = load_room_as_present(request, code)
        try:
            hosting.check_host(room, devices.identify(request))
            lobby.check_between_games(room)
        except MoveRefused as refused:
            return render_forbidden(request, code, refusals.translate(refused))
        if request.method == "POST":
            count_as_move(request, code)
        return view(request, room.party)

    return page
