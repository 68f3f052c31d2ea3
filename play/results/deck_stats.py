"""From finished games to their decks' counts. No move calls this, or waits for it."""

import logging
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC
from functools import partial
from typing import Any

from django.utils import timezone

from decks.pack import Kind
from decks.stats import play_counts
from decks.stats.measures import Measure
from decks.stats.play_counts import Tally
from play.models import Game
from play.models.results import UNCOUNTED

MAX_GAMES_PER_REQUEST = 20  # games
# SQLite has one writer at a time, and one that waits only looks again now and then. So counting leaves gaps.
PAUSE_SECONDS = 0.025

RoundData = dict[str, Any]

log = logging.getLogger(__name__)


class Tallies(defaultdict[tuple[int, str], Tally]):
    def of(self, side: RoundData) -> Tally:
        return self[side["deck"], side["key"]]


def tally_in_your_head(data: RoundData, tallies: Tallies) -> None:
    """The answers themselves are never read."""
    chosen = sum(side["chosen"] for side in data["offered"])
    for side in data["offered"]:
        tallies.of(side).add(Measure.CHOSEN, side["chosen"], chosen / len(data["offered"]))
    for side in data["refused"]:
        tallies.of(side).add(Measure.REFUSED, True)
    found_after = {guess["after"] for guess in data["guesses"] if guess["right"]}
    for count, asked in enumerate(data["asked"], 1):
        tallies.of(asked["side"]).add(Measure.REFUSED, False)
        tallies.of(asked["side"]).add(Measure.GUESSED, count in found_after)


def tally_by_the_numbers(data: RoundData, tallies: Tallies) -> None:
    bots = data["bots"]
    for side in data["refused"]:
        tallies.of(side).add(Measure.REPLACED, True)
    for asked in data["asked"]:
        numbers = [number for seat, number in asked["answers"] if seat not in bots and number is not None]
        if numbers:
            tallies.of(asked["side"]).add(Measure.REPLACED, False)
        if not asked["side"]["black"]:
            for number in numbers:
                tallies.of(asked["side"]).answer(number)
    picked = sum(dummy["picked"] for dummy in data["dummies"])
    # An Answerer whose time ran out before any pick was neither fooled nor right.
    if data["chair"] not in bots and (picked or data["outcome"] == "found"):
        for dummy in data["dummies"]:
            if dummy["owner"] not in bots:
                tallies.of(dummy["side"]).add(Measure.FOOLS, dummy["picked"], picked / len(data["dummies"]))


def tally_rounds(kind: Kind, rounds: Iterable[RoundData]) -> Tallies:
    tallies, read = Tallies(Tally), tally_in_your_head if kind == Kind.PERSONAL else tally_by_the_numbers
    for data in rounds:
        read(data, tallies)
        for thumb in data["thumbs"]:
            tallies.of(thumb).add(Measure.LIKED, thumb["up"])
    return tallies


def count_game(game: Game) -> None:
    """Add a game, unless that has been done. Its mark is committed with the counts, and only one process can set it."""
    assert game.ended_at
    rounds = list(game.rounds.values_list("data", flat=True))
    # One person among computer players is practising, whatever the room was opened as.
    real = game.seats.filter(bot=False).count() > 1 and any(data["outcome"] != "void" for data in rounds)
    play_counts.add_game(
        decks=game.decks if real else (),
        day=timezone.localdate(game.ended_at, UTC),
        tallies=tally_rounds(Kind(game.kind), rounds),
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
    """Whether the deck had any games to count."""
    games = [game for game in uncounted_games() if deck in game.decks][:MAX_GAMES_PER_REQUEST]
    count_games(games)
    return bool(games)


def count_pending() -> None:
    count_games(uncounted_games())
