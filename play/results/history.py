"""One person's past games, and the people who were in them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Count, Max, Q, QuerySet

from decks import access
from play.models import Game, Seat
from play.results import recaps, seats, together
from play.rules import names
from play.rules.room.state import Identity

MAX_OPPONENTS = 8


class HistoryEntry(NamedTuple):
    game: Game
    rank: int  # 0 for someone who left, or only hosted
    seat: Seat | None
    players: list[recaps.Player]
    decks: list[str]
    has_winner: bool


@dataclass(slots=True)
class Opponent:
    player: recaps.Player
    games: int = 0
    their_wins: int = 0
    your_wins: int = 0
    game: str = ""  # one in which `player` had their seat


def games(who: Identity) -> QuerySet[Game]:
    played, hosted = seats.held_by(who).values("game"), seats.hosted_by(who).values("pk")
    return Game.objects.filter(pk__in=played.union(hosted)).order_by("-ended_at", "pk")


def entries(who: Identity, shown: Iterable[Game]) -> list[HistoryEntry]:
    keys = [game.pk for game in shown]
    own = {seat.game_id: seat for seat in seats.own_seats(who).filter(game__in=keys)}
    tables: dict[str, list[Seat]] = {key: [] for key in keys}
    for seat in Seat.objects.filter(game__in=keys).order_by("number"):
        tables[seat.game_id].append(seat)
    # Only the library's decks are named: whoever made another may not want it remembered.
    listed = access.listed_decks().filter(pk__in={deck for game in shown for deck in game.decks})
    titles = dict(listed.values_list("pk", "approved__title"))
    found = []
    for game in shown:
        order, by_seat, mine = (
            recaps.rank_seats(tables[game.pk]),
            recaps.PlayersBySeat(tables[game.pk]),
            own.get(game.pk),
        )
        rank = next((rank for seat, rank in order if seat == mine), 0)
        decks = [titles[deck] for deck in game.decks if deck in titles]
        players = [by_seat[seat.number] for seat, _ in order]
        found.append(HistoryEntry(game, rank, mine, players, decks, any(seat.won for seat, _ in order)))
    return found


def totals(who: Identity) -> dict[str, int]:
    """The person's number of games and wins, without practice games."""
    return seats.own_seats(who).filter(game__practice=False).aggregate(games=Count("pk"), wins=Count("pk", Q(won=True)))


def frequent_opponents(who: Identity) -> list[Opponent]:
    """The people most often played with. Accounts are shown by their latest name, and guests are matched by name."""
    own = seats.own_seats(who).filter(game__practice=False)
    others = together.opponents(who)
    rows = others.values("user", "name").annotate(
        games=Count("pk"),
        theirs=Count("pk", Q(won=True)),
        yours=Count("pk", Q(game__in=own.filter(won=True).values("game"))),
        last=Max("game__ended_at"),
        seat=Max("pk"),
    )
    latest_seat: dict[object, int] = {}
    found: dict[int, Opponent] = {}
    for row in rows.order_by("-last", "name"):
        seat = latest_seat.setdefault(row["user"] or names.key(row["name"]), row["seat"])
        opponent = found.setdefault(seat, Opponent(recaps.Player(0, row["name"])))
        opponent.games += row["games"]
        opponent.their_wins += row["theirs"]
        opponent.your_wins += row["yours"]
    most = sorted(found, key=lambda seat: -found[seat].games)[:MAX_OPPONENTS]
    for latest in Seat.objects.filter(pk__in=most):
        found[latest.pk].player, found[latest.pk].game = recaps.Player.of(latest), latest.game_id
    return [found[seat] for seat in most]
