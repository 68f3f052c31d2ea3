"""Adds finished games to their decks' statistics. It runs apart from moves, which never wait for it."""

import logging
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC
from functools import partial

from django.utils import timezone

from decks.kinds import DECK_KINDS
from decks.stats import play_counts
from decks.stats.measures import Measure
from decks.stats.play_counts import Tally
from play.models import Game
from play.models.results import UNCOUNTED
from play.rules.games import GAMES
from play.rules.results import RoundData, SideData

MAX_GAMES_PER_REQUEST = 20
# SQLite has one writer at a time, and a waiting writer polls. A pause between games lets moves be saved.
PAUSE_SECONDS = 0.025

log = logging.getLogger(__name__)


class GameCounter:
    """The `SideCounter` that a game's rules add to. It keeps a tally for each side, or for its original."""

    def __init__(self, kind: str) -> None:
        self.kind = kind
        self.tallies: defaultdict[tuple[int, str], Tally] = defaultdict(Tally)

    def add(self, side: SideData, measure: str, hit: bool, expected: float = 0) -> None:
        self.tally_for(side, measure).add(Measure(measure), hit, expected)

    def add_answer(self, side: SideData, hundredths: int) -> None:
        self.tally_for(side, Measure.ANSWERS).answer(hundredths)

    def tally_for(self, side: SideData, measure: str) -> Tally:
        if measure not in DECK_KINDS[self.kind].measures:
            raise ValueError(f"The deck kind '{self.kind}' has no measure '{measure}', so it would never be shown.")
        original = None if side.get("own_figures") else side.get("original")
        deck, key = original or (side["deck"], side["key"])
        return self.tallies[deck, key]


def tally_rounds(kind: str, rounds: Iterable[RoundData]) -> dict[tuple[int, str], Tally]:
    """What these rounds add to each side: whatever the game's rules count, and the thumbs that every game has."""
    counter = GameCounter(kind)
    for data in rounds:
        GAMES[kind].count_sides(data, counter)
        for thumb in data["thumbs"]:
            counter.add(thumb, Measure.LIKED, thumb["up"])
    return counter.tallies


def count_game(game: Game) -> None:
    """Count a game exactly once: `counted_at` is committed with the counts, and only one process can set it."""
    assert game.ended_at
    rounds = list(game.rounds.values_list("data", flat=True))
    # One person among computer players is practising, whatever the room was opened as.
    real = game.seats.filter(bot=False).count() > 1 and any(data["outcome"] != "void" for data in rounds)
    play_counts.add_game(
        decks=game.decks if real else (),
        day=timezone.localdate(game.ended_at, UTC),
        tallies=tally_rounds(game.kind, rounds),
        claim=partial(Game.objects.filter(UNCOUNTED, pk=game.pk).update, counted_at=timezone.now()),
    )


def count_games(games: Sequence[Game]) -> None:
    for done, game in enumerate(games):
        if done:
            time.sleep(PAUSE_SECONDS)
        try:
            count_game(game)
        except Exception:
            log.exception("A game could not be counted, and will be tried again.")


def uncounted_games() -> list[Game]:
    return list(Game.objects.filter(UNCOUNTED).order_by("-ended_at"))


def count_for_deck(deck: int) -> bool:
    """Count the deck's latest uncounted games, and return whether there were any."""
    games = [game for game in uncounted_games() if deck in game.decks][:MAX_GAMES_PER_REQUEST]
    count_games(games)
    return bool(games)


def count_pending() -> None:
    count_games(uncounted_games())
