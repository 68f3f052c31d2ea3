"""A visitor's rooms by turns, for the home page and the menu. They are read from an index, and no room is loaded."""

from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.http import HttpRequest

from accounts.models import User
from play import devices, models
from play.live import wall_clock
from play.live.db_threads import DatabaseUnavailable
from play.live.live_room import RoomClosed
from play.rooms import gateway
from play.rules.room.events import LinkAccount
from play.rules.room.state import Identity
from play.rules.room.turns_view import Summary

MAX_LISTED = 50


class ListedRoom(NamedTuple):
    code: str
    summary: Summary
    until: datetime | None

    @property
    def is_yours(self) -> bool:
        return bool(self.summary.task)


def rows_of(request: HttpRequest) -> QuerySet[models.TurnSummary]:
    """The summaries of this account, and of this browser. A visitor with neither costs no query."""
    held = Q(user=request.user) if request.user.is_authenticated else Q()
    if devices.COOKIE in request.COOKIES:
        held |= Q(device=devices.device_id(request))
    return models.TurnSummary.objects.filter(held) if held else models.TurnSummary.objects.none()


def count(request: HttpRequest) -> int:
    """In how many rooms it is the visitor's turn."""
    return len(set(rows_of(request).filter(yours=True).values_list("room", flat=True)))


def rooms(request: HttpRequest) -> list[ListedRoom]:
    """The visitor's rooms: first those that await them, the most urgent first, and then the rest, newest first."""
    found: dict[str, ListedRoom] = {}
    for code, data in rows_of(request).order_by("-yours", "-room").values_list("room__code", "data")[:MAX_LISTED]:
        summary = Summary(**{name: value for name, value in data.items() if name in Summary._fields})
        found.setdefault(code, ListedRoom(code, summary, wall_clock.as_datetime(summary.due) if summary.due else None))
    return sorted(found.values(), key=lambda room: (not room.is_yours, urgency(room.summary)))


def urgency(summary: Summary) -> float:
    return summary.due if summary.task and summary.due else float("inf")


def link_guest_seats(request: HttpRequest, user: User) -> None:
    """Give the account the seats that this browser holds as a guest, so that it is told of their turns."""
    if devices.COOKIE not in request.COOKIES:
        return
    device = devices.device_id(request)
    for code in models.TurnSummary.objects.filter(device=device, user=None).values_list("room__code", flat=True):
        with suppress(RoomClosed, DatabaseUnavailable):
            gateway.submit(code, LinkAccount(Identity(device, user.pk)))
