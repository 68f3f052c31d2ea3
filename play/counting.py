"""From finished games to their decks' counts. No move calls this, or waits for it."""

import logging
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC
from functools import partial
from typing import Any

from django.utils import timezone

from decks import insights
from decks.figures import Measure
from decks.insights import Tally
from decks.pack import Kind
from play.models import Game
from play.models.results import UNCOUNTED

WHILE_AN_AUTHOR_WAITS = 20  # games
# SQLite has one writer at a time, and one that waits only looks again now and then. So counting leaves gaps.
REST = 0.025

Data = dict[str, Any]

log = logging.getLogger(__name__)


class Tallies(defaultdict[tuple[int, str], Tally]):
    def of(self, side: Data) -> Tally:
        return self[side["deck"], side["key"]]


def in_your_head(data: Data, tallies: Tallies) -> None:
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


def by_the_numbers(data: Data, tallies: Tallies) -> None:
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


def tally(kind: Kind, rounds: Iterable[Data]) -> Tallies:
    tallies, read = Tallies(Tally), in_your_head if kind == Kind.PERSONAL else by_the_numbers
    for data in rounds:
        read(data, tallies)
        for thumb in data["thumbs"]:
            tallies.of(thumb).add(Measure.LIKED, thumb["up"])
    return tallies


def count(game: Game) -> None:
    """Add a game, unless that has been done. Its mark is committed with the counts, and only one process can set it."""
    assert game.ended_at
    rounds = list(game.rounds.values_list("data", flat=True))
    # One person among computer players is practising, whatever the room was opened as.
    real = game.seats.filter(bot=False).count() > 1 and any(data["outcome"] != "void" for data in rounds)
    insights.add_game(
        decks=game.decks if real else (),
        day=timezone.localdate(game.ended_at, UTC),
        tallies=tally(Kind(game.kind), rounds),
        claim=partial(Game.objects.filter(UNCOUNTED, pk=game.pk).update, counted_at=timezone.now()),
    )


def count_each(games: Sequence[Game]) -> None:
    for done, game in enumerate(games):
        if done:
            time.sleep(REST)
        try:
            count(game)
        except Exception:
            log.exception("A game could not be counted, and will be tried again.")


def waiting() -> list[Game]:
    return list(Game.objects.filter(UNCOUNTED).order_by("-ended_at"))


def count_for(deck: int) -> bool:
    """Whether the deck had any games to count."""
    games = [game for game in waiting() if deck in game.decks][:WHILE_AN_AUTHOR_WAITS]
    count_each(games)
    return bool(games)


def sweep() -> None:
    count_each(waiting())
