"""Whose the seats of finished games are, and taking a person out of one."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest

from accounts.models import User
from play import devices
from play.models import Game, RoundResult, Seat
from play.rules.room.state import Who


def held_by(who: Who) -> QuerySet[Seat]:
    return Seat.objects.filter(Q(device=who.device) | Q(user=who.user))


def hosted_by(who: Who) -> QuerySet[Game]:
    return Game.objects.filter(Q(host_device=who.device) | Q(host=who.user))


def own(who: Who) -> QuerySet[Seat]:
    """One seat a game. Of several on a phone that was passed round, the first is its owner's."""
    beside = Seat.objects.filter(game=OuterRef("game"))
    outranked = Exists(beside.filter(Q(user=who.user) | Q(device=who.device, number__lt=OuterRef("number"))))
    return held_by(who).filter(Q(user=who.user) | ~outranked)


@transaction.atomic
def adopt(*, user: User, device: str) -> None:
    """The games that a browser played as a guest become the account's, and so follow it to other devices."""
    own(Who(device, user.pk)).filter(user=None).update(user=user, device="")
    Game.objects.filter(host_device=device).update(host=user, host_device="")


def on_sign_in(*, request: HttpRequest, user: User, **_signal: object) -> None:
    if devices.COOKIE in request.COOKIES:
        adopt(user=user, device=devices.device(request))


@transaction.atomic
def withdraw(*, seat: Seat) -> None:
    """Erase a player's name and answers. The seat keeps its points, so that the others' game still adds up."""
    Seat.objects.filter(pk=seat.pk).update(name="")
    erase_answers(seat.game_id, {seat.number})


def erase_answers(game: str, numbers: Collection[int]) -> None:
    """Call it in a transaction."""
    rounds = list(RoundResult.objects.filter(game=game).order_by("pk").select_for_update())
    for result in rounds:
        for asked in result.data["asked"]:
            asked["answers"] = [(seat, None if seat in numbers else answer) for seat, answer in asked["answers"]]
    RoundResult.objects.bulk_update(rounds, ["data"])
