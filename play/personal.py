"""What games hold about a person: for their download, and for when they delete their account."""

import json
from functools import partial

from django.core.serializers.json import DjangoJSONEncoder
from django.db import transaction

from accounts.models import User
from play import oversight, rooms
from play.models import Seat


def download(user: User) -> dict[str, bytes]:
    seats = Seat.objects.filter(user=user).order_by("game__ended_at")
    games = list(seats.values("game", "game__kind", "game__ended_at", "name", "score", "won"))
    return {"games.json": json.dumps(games, cls=DjangoJSONEncoder, ensure_ascii=False, indent=2).encode()}


def forget(user: User) -> None:
    """Other people's games keep an anonymous seat."""
    Seat.objects.filter(user=user).update(name="", user=None, device="")
    codes = list(rooms.rooms_of(user).values_list("code", flat=True))
    transaction.on_commit(partial(oversight.expel, user.pk, codes))
