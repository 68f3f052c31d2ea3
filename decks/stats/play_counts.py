"""Adding finished games to a deck's stored counts."""

import json
import logging
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import Protocol

from django.db import connection, transaction

from decks.core import batch_writes
from decks.models import Deck
from decks.models.insights import SideCounts
from decks.stats.measures import Measure, Rate, bucket_of

ADD_TO_WEEK_SQL = (
    "INSERT INTO decks_weekcount (deck_id, monday, games) VALUES (%s, %s, 1) "
    "ON CONFLICT (deck_id, monday) DO UPDATE SET games = decks_weekcount.games + 1"
)
REPLACE_SIDES_SQL = (
    'INSERT INTO decks_sidecounts (deck_id, "key", rates, buckets, ripe) VALUES {} ON CONFLICT (deck_id, "key") '
    "DO UPDATE SET rates = excluded.rates, buckets = excluded.buckets, ripe = excluded.ripe"
)

SideCountsRow = tuple[int, str, str, str, bool]

log = logging.getLogger(__name__)


@dataclass(slots=True)
class Tally:
    """What one game adds to one side."""

    rates: dict[Measure, Rate] = field(default_factory=dict)
    buckets: Counter[str] = field(default_factory=Counter)

    def add(self, measure: Measure, hit: bool, expected: float = 0) -> None:
        self.rates[measure] = self.rates.get(measure, Rate(games=1)).plus(Rate(hit, 1, 0, expected))

    def answer(self, hundredths: int) -> None:
        self.add(Measure.ANSWERS, False)
        self.buckets[str(bucket_of(hundredths))] += 1


def monday_of(day: date) -> date:
    return day - timedelta(days=day.weekday())


class ConcurrentUpdate(Exception):
    """Another process added a game to the deck between our read and our write."""


def add_game(
    *, decks: Collection[int], day: date, tallies: Mapping[tuple[int, str], Tally], claim: Callable[[], object]
) -> None:
    """Add one game's tallies, keyed by deck id and side key, to the stored counts.

    `claim` runs in the same transaction, and returns false if the game has already been counted. On SQLite every move
    waits for that transaction, so the sums are computed before it, and again after a `ConcurrentUpdate`.
    """
    while True:
        totals = list(Deck.objects.filter(pk__in=decks).order_by("pk").values_list("pk", "plays"))
        rows = [row for deck, _ in totals for row in summed_rows(deck, tallies)]
        with suppress(ConcurrentUpdate), transaction.atomic():
            if claim():
                save_counts(totals, monday_of(day), rows)
            return


def summed_rows(deck: int, tallies: Mapping[tuple[int, str], Tally]) -> Iterator[SideCountsRow]:
    ours = {key: tally for (of, key), tally in tallies.items() if of == deck}
    stored = SideCounts.objects.filter(deck=deck, key__in=ours).values_list("key", "rates", "buckets")
    before = {key: (rates, buckets) for key, rates, buckets in stored}
    for key, tally in ours.items():
        old, buckets = before.get(key, ({}, {}))
        rates = old | {measure: Rate(*old.get(measure, ())).plus(rate) for measure, rate in tally.rates.items()}
        ripe = any(Rate(*rate).ripe for rate in rates.values())
        yield deck, key, json.dumps(rates), json.dumps(Counter(buckets) + tally.buckets), ripe


def save_counts(totals: list[tuple[int, int]], monday: date, rows: list[SideCountsRow]) -> None:
    with connection.cursor() as cursor:
        for deck, plays in totals:
            if not Deck.objects.filter(pk=deck, plays=plays).update(plays=plays + 1):
                raise ConcurrentUpdate
            cursor.execute(ADD_TO_WEEK_SQL, [deck, monday.isoformat()])
        for batch in batch_writes.batches(rows):
            values = ", ".join(["(%s, %s, %s, %s, %s)"] * len(batch))
            cursor.execute(REPLACE_SIDES_SQL.format(values), [value for row in batch for value in row])


class GameCounter(Protocol):
    """Counts a deck's uncounted games, and returns whether it had any. `play` registers one at start-up."""

    def __call__(self, deck: int) -> bool: ...


_game_counter: GameCounter


def register_game_counter(counter: GameCounter) -> None:
    global _game_counter
    _game_counter = counter


def count_pending_games(deck: Deck) -> None:
    """Count the deck's uncounted games now, for a page that shows its statistics. A failure is only logged."""
    try:
        if _game_counter(deck.pk):
            deck.refresh_from_db(fields=["plays"])
    except Exception:
        log.exception("A deck’s latest games could not be counted, and will be tried again.")
