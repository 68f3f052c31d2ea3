"""A cookie of the seats that a browser has recently had, to link back to them or to explain losing one.

A room records its members' devices, but only this cookie leads from a guest's device to its rooms.
"""

from collections.abc import Iterator
from contextlib import suppress

from django.conf import settings
from django.db.models import Q
from django.http import HttpRequest, HttpResponse

from play import devices, models
from play.live.db_threads import DatabaseUnavailable
from play.live.live_room import RoomClosed
from play.rooms import gateway, lookup
from play.rules import codec
from play.rules.base import gettext_noop
from play.rules.room.events import Act
from play.rules.room.state import Party

COOKIE = "parlour_seats"
MAX_ROOMS = 5
COOKIE_MAX_AGE_SECONDS = 7 * 24 * 3600


def read_cookie(request: HttpRequest) -> dict[str, int]:
    """Seat numbers by room code, newest first. The cookie is signed, so that it cannot be used to guess codes."""
    pairs = (pair.split("-") for pair in (request.get_signed_cookie(COOKIE, "") or "").split(".") if pair)
    return {code: int(seat) for code, seat in pairs}


def remember(request: HttpRequest, response: HttpResponse, code: str, seat: int) -> None:
    others = [pair for pair in read_cookie(request).items() if pair[0] != code]
    value = ".".join(f"{room}-{number}" for room, number in [(code, seat), *others][:MAX_ROOMS])
    secure = settings.SESSION_COOKIE_SECURE
    response.set_signed_cookie(
        COOKIE, value, max_age=COOKIE_MAX_AGE_SECONDS, secure=secure, httponly=True, samesite="Lax"
    )


def rooms_with_seat(request: HttpRequest) -> Iterator[Party]:
    """The open live rooms in which this browser or its account has a seat, newest first.

    At most one is a practice room, and never a finished one.
    """
    codes = list(read_cookie(request))
    if request.user.is_authenticated:
        codes += lookup.open_rooms_of(request.user).filter(due_at=None).values_list("code", flat=True)[:MAX_ROOMS]
    still_open = models.Room.objects.filter(code__in=codes, closed_at=None, due_at=None).order_by("-opened_at")
    has_practice = False
    for code in still_open.values_list("code", flat=True):
        with suppress(RoomClosed, DatabaseUnavailable):
            room = gateway.get_state(code)
            if room.party.practice and (has_practice or room.phase == "over"):
                continue
            if room.party.held_by(devices.identify(request)):
                has_practice |= room.party.practice
                yield room.party


def lost_seat_message(request: HttpRequest, party: Party) -> str:
    """Why this browser no longer has a seat in the room. Empty if it never had one, or left by choice."""
    if (seat := read_cookie(request).get(party.code)) is None:
        return ""
    if (member := party.member(seat)) and not member.gone:
        return gettext_noop("Your seat is on another device.")
    # The state does not record who was removed, so search the log for the latest move that emptied this seat.
    departures = models.Move.objects.filter(Q(event__contains='"remove:') | Q(event__contains='"leave'))
    for text in departures.filter(room__code=party.code).order_by("-number").values_list("event", flat=True):
        if isinstance(event := codec.loads(text), Act):
            verb, prompt, *_ = (*event.move.split(":"), "")
            if verb in ("remove", "leave") and prompt == str(seat):
                return gettext_noop("The host has removed you from this room.") if verb == "remove" else ""
    return ""
