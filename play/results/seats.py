"""The seats of finished games: finding a person's, anonymizing one, and forgetting old guests."""

from collections.abc import Collection, Iterator
from datetime import timedelta
from typing import TypeVar

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest
from django.utils import timezone

from accounts.models import User
from decks.core import batch_writes
from play import devices
from play.models import Game, Group, Room, RoundResult, Seat
from play.models.results import UNCOUNTED
from play.results import side_play
from play.rules.room.state import Identity

Row = TypeVar("Row", Seat, Game)
GUEST_RETENTION = timedelta(days=90)


def held_by(who: Identity) -> QuerySet[Seat]:
    return Seat.objects.filter(Q(device=who.device) | Q(user=who.user))


def hosted_by(who: Identity) -> QuerySet[Game]:
    return Game.objects.filter(Q(host_device=who.device) | Q(host=who.user))


def own_seats(who: Identity) -> QuerySet[Seat]:
    """The person's own seat in each game. Of several seats on a shared phone, the first is its owner's."""
    beside = Seat.objects.filter(game=OuterRef("game"))
    outranked = Exists(beside.filter(Q(user=who.user) | Q(device=who.device, number__lt=OuterRef("number"))))
    return held_by(who).filter(Q(user=who.user) | ~outranked)


@transaction.atomic
def adopt_guest_games(*, user: User, device: str) -> None:
    """Give the account the games that this browser played as a guest, so that they show on its other devices."""
    own_seats(Identity(device, user.pk)).filter(user=None).update(user=user, device="")
    Game.objects.filter(host_device=device).update(host=user, host_device="")


def on_sign_in(*, request: HttpRequest, user: User, **_signal: object) -> None:
    if devices.COOKIE in request.COOKIES:
        adopt_guest_games(user=user, device=devices.device_id(request))


@transaction.atomic
def anonymize(*, seat: Seat) -> None:
    """Erase a player's name, character and answers. The seat keeps its points, so that the game still adds up."""
    Seat.objects.filter(pk=seat.pk).update(name="", character="")
    erase_answers(seat.game_id, {seat.number})


@transaction.atomic(savepoint=False)
def erase_answers(game: str, numbers: Collection[int]) -> None:
    """Erase these seats' answers from every round of a game."""
    rounds = list(RoundResult.objects.filter(game=game).order_by("pk").select_for_update())
    for result in rounds:
        side_play.erase(result.data, numbers)
        for asked in result.data["asked"]:
            asked["answers"] = [(seat, None if seat in numbers else answer) for seat, answer in asked["answers"]]
    RoundResult.objects.bulk_update(rounds, ["data"])


def queryset_batches(rows: QuerySet[Row]) -> Iterator[QuerySet[Row]]:
    """Split the rows into batches, so that each write is short and nothing is written if there are no rows."""
    for keys in batch_writes.batches(list(rows.values_list("pk", flat=True))):
        yield batch_writes.among(rows, keys)


def sweep() -> None:
    """Forget old guests' browsers, and delete the games that nobody can reach any more."""
    long_ago = timezone.now() - GUEST_RETENTION
    for seats in queryset_batches(Seat.objects.filter(device__gt="", game__ended_at__lt=long_ago)):
        seats.update(device="")
    for games in queryset_batches(Game.objects.filter(host_device__gt="", ended_at__lt=long_ago)):
        games.update(host_device="")
    held = Seat.objects.filter(Q(user__isnull=False) | Q(device__gt=""), game=OuterRef("pk"), bot=False)
    # As an exclusion, since SQLite would look up "no host" by index, and every unfinished game has none.
    lost = Game.objects.filter(~Exists(held), ~UNCOUNTED).exclude(Q(host__isnull=False) | Q(host_device__gt=""))
    # An open room and a group both remember their games, so as not to ask the same questions again.
    # Games are found from the closed rooms, so that those which are waiting in open ones are never read.
    closed = Room.objects.filter(closed_at__lte=timezone.now())
    for games in (Game.objects.filter(room=None), Game.objects.filter(room__in=closed)):
        forgotten = lost.filter(pk__in=games.values("pk")).exclude(circle__in=Group.objects.values("circle"))
        batch_writes.delete_in_batches(forgotten)
