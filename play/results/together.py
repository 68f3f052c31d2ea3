"""Two people's record in the games that they both played."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import CharField, QuerySet, Value
from django.db.models.functions import Cast, Concat

from play.models import Game, RoundResult, Seat
from play.results import seats
from play.rules import names
from play.rules.games import GAMES
from play.rules.room.state import Identity

GAMES_READ = 100  # who reads whom is worked out from this many of the latest games


class SharedGame(NamedTuple):
    game: Game
    yours: Seat
    theirs: Seat


class Reading(NamedTuple):
    """How often one person saw through the other, as a recap's pair scores count it."""

    hits: int
    chances: int


@dataclass(frozen=True, slots=True)
class Record:
    games: list[SharedGame]  # latest first
    you_read: Reading
    they_read: Reading

    @property
    def your_wins(self) -> int:
        return sum(shared.yours.won for shared in self.games)

    @property
    def their_wins(self) -> int:
        return sum(shared.theirs.won for shared in self.games)


def opponents(who: Identity) -> QuerySet[Seat]:
    """The other people's seats in the person's games, without practice games and withdrawn names.

    A guest whose name was struck is left out too. They are called by their seat, as others are in other rooms.
    """
    own = seats.own_seats(who).filter(game__practice=False)
    others = Seat.objects.filter(game__in=own.values("game"), bot=False).exclude(pk__in=own).exclude(name="")
    replacement = Concat(Value("^#"), Cast("number", CharField()), Value("[A-Z]?$"))  # as in `typed.is_replacement`
    return others.exclude(user=None, name__regex=replacement)


def record(who: Identity, other: Seat) -> Record:
    """The record with whoever had `other`, one of `opponents(who)`. A guest is matched by name."""
    theirs = opponents(who).filter(user=other.user_id).select_related("game").defer("game__setup")
    by_game = {
        seat.game_id: seat
        for seat in theirs.order_by("-game__ended_at", "game", "number")
        if other.user_id or names.key(seat.name) == names.key(other.name)
    }
    own = {seat.game_id: seat for seat in seats.own_seats(who).filter(game__in=theirs.values("game"))}
    games = [SharedGame(seat.game, own[key], seat) for key, seat in by_game.items()]
    return Record(games, *readings(games[:GAMES_READ]))


def readings(games: list[SharedGame]) -> tuple[Reading, Reading]:
    by_key = {shared.game.pk: shared for shared in games}
    hits, chances = Counter[bool](), Counter[bool]()  # by whether the attempt was yours
    for key, data in RoundResult.objects.filter(game__in=by_key).values_list("game", "data"):
        game, yours, theirs = by_key[key]
        for attempt in GAMES[game.kind].pair_attempts(data) if data["outcome"] != "void" else ():
            if {attempt.who, attempt.whom} == {yours.number, theirs.number}:
                hits[attempt.who == yours.number] += attempt.hit
                chances[attempt.who == yours.number] += 1
    return Reading(hits[True], chances[True]), Reading(hits[False], chances[False])
