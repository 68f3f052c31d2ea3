"""Reading a deck's statistics for its authors."""

from collections.abc import Iterable, Mapping
from datetime import UTC, date, timedelta
from typing import Any, NamedTuple

from django.core.cache import cache
from django.db.models import QuerySet
from django.utils import timezone

from decks import access
from decks.cards.cells import SIDES
from decks.models import Deck
from decks.models.insights import SideCounts, WeekCount
from decks.pack import Kind
from decks.stats import advice, play_counts
from decks.stats.measures import Measure, SideStats

CHART_WEEKS = 26


class SideReport(NamedTuple):
    """The statistics and advice for one side of a card."""

    figures: SideStats
    advice: list[advice.Advice]


CardReport = dict[str, SideReport]  # by side name
COLUMNS = ("uid", "black", *(f"{side}_{part}" for side in SIDES for part in ("key", "range")))


def for_cards(deck: Deck, cards: Iterable[Any], *, few: bool = False) -> dict[str, CardReport]:
    """Return the reports of the cards that have statistics, by card id.

    The cards must come from `access`, with at least `COLUMNS`. With `few`, only their own counts are read, and not the
    whole deck's.
    """
    if not deck.plays:
        return {}
    cards, ripe = list(cards), SideCounts.objects.filter(deck=deck, ripe=True)
    if few:
        ripe = ripe.filter(key__in=[getattr(card, f"{side}_key") for card in cards for side in SIDES])
    counts = {key: (rates, buckets) for key, rates, buckets in ripe.values_list("key", "rates", "buckets")}
    found: dict[str, CardReport] = {}
    for card in cards:
        for side in SIDES:
            stored = counts.get(getattr(card, f"{side}_key"))
            if stored and (figures := SideStats.of(Kind(deck.kind), *stored, card.black)):
                report = SideReport(figures, advice.for_side(figures, getattr(card, f"{side}_range")))
                found.setdefault(card.uid, {})[side] = report
    return found


def for_queryset(deck: Deck, cards: QuerySet[Any]) -> dict[str, CardReport]:
    return for_cards(deck, cards.values_list(*COLUMNS, named=True))


def ids_with_advice(deck: Deck, *, adult: bool) -> list[str]:
    """Return the ids of the cards that have advice, among those that this author sees."""
    if not deck.plays:
        return []
    key, stamp = f"advised:{deck.slug}:{adult}", (deck.revision, deck.plays, access.deck_stamp(deck.pk))
    cached: tuple[object, list[str]] | None = cache.get(key)
    if cached and cached[0] == stamp:
        return cached[1]
    found = for_queryset(deck, access.working_cards(deck, adult=adult))
    uids = [uid for uid, sides in found.items() if any(report.advice for report in sides.values())]
    cache.set(key, (stamp, uids), 3600)
    return uids


def rank_by_measure(uids: list[str], found: Mapping[str, CardReport], measure: Measure, *, lowest: bool) -> list[str]:
    """Sort card ids by a measure's lower confidence bound, so that 9 of 10 does not beat 85 of 100.

    A card is ranked by whichever of its sides ranks higher.
    """

    def lower_bound(uid: str) -> float:
        rates = filter(None, (report.figures.ranked(measure) for report in found.get(uid, {}).values()))
        return max(((rate.misses if lowest else rate).at_least for rate in rates), default=-1)

    return sorted(uids, key=lower_bound, reverse=True)


def games_per_week(deck: Deck) -> list[tuple[date, int]]:
    """Return `(Monday, games played)` for each of the last `CHART_WEEKS` weeks, oldest first."""
    mondays = [
        play_counts.monday_of(timezone.localdate(timezone=UTC)) - timedelta(weeks=ago)
        for ago in reversed(range(CHART_WEEKS))
    ]
    games = dict(WeekCount.objects.filter(deck=deck, monday__gte=mondays[0]).values_list("monday", "games"))
    return [(monday, games.get(monday, 0)) for monday in mondays]
