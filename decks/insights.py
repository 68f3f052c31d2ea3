"""Keeping the counts that games hand in, and reading them for a deck's authors."""

import json
import logging
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, date, timedelta
from typing import Any, NamedTuple

from django.conf import settings
from django.core.cache import cache
from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from decks import access, advice, staging
from decks.cells import SIDES
from decks.figures import Figures, Measure, Rate, bucket_of
from decks.models import Deck
from decks.models.insights import SideCounts, WeekCount
from decks.pack import Kind

WEEKS = 26
ADD_TO_WEEK = (
    "INSERT INTO decks_weekcount (deck_id, monday, games) VALUES (%s, %s, 1) "
    "ON CONFLICT (deck_id, monday) DO UPDATE SET games = decks_weekcount.games + 1"
)
REPLACE_SIDES = (
    'INSERT INTO decks_sidecounts (deck_id, "key", rates, buckets, ripe) VALUES {} ON CONFLICT (deck_id, "key") '
    "DO UPDATE SET rates = excluded.rates, buckets = excluded.buckets, ripe = excluded.ripe"
)

Row = tuple[int, str, str, str, bool]

log = logging.getLogger(__name__)

# Counting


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


class Overtaken(Exception):
    """Another counter added a game to the deck between our reading and our writing."""


def add_game(
    *, decks: Collection[int], day: date, tallies: Mapping[tuple[int, str], Tally], claim: Callable[[], object]
) -> None:
    """`tallies` are by deck and side. `claim` runs in the same transaction, and says whether the game is ours to add.

    On SQLite every move waits for that transaction, so the sums are done before it starts.
    """
    while True:
        totals = list(Deck.objects.filter(pk__in=decks).order_by("pk").values_list("pk", "plays"))
        rows = [row for deck, _ in totals for row in summed(deck, tallies)]
        with suppress(Overtaken), transaction.atomic():
            if claim():
                store(totals, monday_of(day), rows)
            return


def summed(deck: int, tallies: Mapping[tuple[int, str], Tally]) -> Iterator[Row]:
    ours = {key: tally for (of, key), tally in tallies.items() if of == deck}
    stored = SideCounts.objects.filter(deck=deck, key__in=ours).values_list("key", "rates", "buckets")
    before = {key: (rates, buckets) for key, rates, buckets in stored}
    for key, tally in ours.items():
        old, buckets = before.get(key, ({}, {}))
        rates = old | {measure: Rate(*old.get(measure, ())).plus(rate) for measure, rate in tally.rates.items()}
        ripe = any(Rate(*rate).ripe for rate in rates.values())
        yield deck, key, json.dumps(rates), json.dumps(Counter(buckets) + tally.buckets), ripe


def store(totals: list[tuple[int, int]], monday: date, rows: list[Row]) -> None:
    with connection.cursor() as cursor:
        for deck, plays in totals:
            if not Deck.objects.filter(pk=deck, plays=plays).update(plays=plays + 1):
                raise Overtaken
            cursor.execute(ADD_TO_WEEK, [deck, monday.isoformat()])
        for batch in staging.batches(rows):
            values = ", ".join(["(%s, %s, %s, %s, %s)"] * len(batch))
            cursor.execute(REPLACE_SIDES.format(values), [value for row in batch for value in row])


def catch_up(deck: Deck) -> None:
    """Count the deck's latest games now, since its author is looking. The page does not depend on it."""
    try:
        if import_string(settings.GAME_COUNTER)(deck.pk):
            deck.refresh_from_db(fields=["plays"])
    except Exception:
        log.exception("A deck’s latest games could not be counted, and will be tried again.")


# Reading


class Insight(NamedTuple):
    """Of one side."""

    figures: Figures
    advice: list[advice.Advice]


Insights = dict[str, Insight]  # of a card, by the name of the side
COLUMNS = ("uid", "black", *(f"{side}_{part}" for side in SIDES for part in ("key", "range")))


def of_cards(deck: Deck, cards: Iterable[Any], *, few: bool = False) -> dict[str, Insights]:
    """By card id, for those that have any. The cards come through `access`, and have at least `COLUMNS`."""
    if not deck.plays:
        return {}
    cards, ripe = list(cards), SideCounts.objects.filter(deck=deck, ripe=True)
    if few:
        ripe = ripe.filter(key__in=[getattr(card, f"{side}_key") for card in cards for side in SIDES])
    counts = {key: (rates, buckets) for key, rates, buckets in ripe.values_list("key", "rates", "buckets")}
    found: dict[str, Insights] = {}
    for card in cards:
        for side in SIDES:
            stored = counts.get(getattr(card, f"{side}_key"))
            if stored and (figures := Figures.of(Kind(deck.kind), *stored, card.black)):
                insight = Insight(figures, advice.on(figures, getattr(card, f"{side}_range")))
                found.setdefault(card.uid, {})[side] = insight
    return found


def of_all(deck: Deck, cards: QuerySet[Any]) -> dict[str, Insights]:
    return of_cards(deck, cards.values_list(*COLUMNS, named=True))


def advised(deck: Deck, *, adult: bool) -> list[str]:
    """The ids of the cards that have advice, among those that this author sees."""
    if not deck.plays:
        return []
    key, stamp = f"advised:{deck.slug}:{adult}", (deck.revision, deck.plays, access.rulings_stamp())
    cached: tuple[object, list[str]] | None = cache.get(key)
    if cached and cached[0] == stamp:
        return cached[1]
    found = of_all(deck, access.working_cards(deck, adult=adult))
    uids = [uid for uid, sides in found.items() if any(insight.advice for insight in sides.values())]
    cache.set(key, (stamp, uids), 3600)
    return uids


def ranked(uids: list[str], found: Mapping[str, Insights], measure: Measure, *, lowest: bool) -> list[str]:
    """By a lower bound, so that 9 of 10 does not beat 85 of 100. A card ranks by the side that comes first."""

    def certainty(uid: str) -> float:
        rates = filter(None, (insight.figures.ranked(measure) for insight in found.get(uid, {}).values()))
        return max(((rate.misses if lowest else rate).at_least for rate in rates), default=-1)

    return sorted(uids, key=certainty, reverse=True)


def weeks(deck: Deck) -> list[tuple[date, int]]:
    """The games of each of the last weeks, by its Monday, oldest first."""
    mondays = [monday_of(timezone.localdate(timezone=UTC)) - timedelta(weeks=ago) for ago in reversed(range(WEEKS))]
    games = dict(WeekCount.objects.filter(deck=deck, monday__gte=mondays[0]).values_list("monday", "games"))
    return [(monday, games.get(monday, 0)) for monday in mondays]
