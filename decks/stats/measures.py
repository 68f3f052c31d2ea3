"""The arithmetic of a side's statistics: rates, confidence intervals and the distribution of answers."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise
from typing import Any, NamedTuple

from decks.kinds import DECK_KINDS
from decks.pack import Kind

MIN_PLAYS = 10
MIN_GAMES = 3
# Plays within one game are correlated (a disliked card stays in one hand all evening), so their weight is capped.
MAX_WEIGHT_PER_GAME = 5
Z_SCORE = 1.96
BAR_COUNT = 6

# Where each bucket starts, in hundredths: 0, under 1, 1, 2, 3, 4, 5, 7, 10, 15, 20, 30, 40, 50, 70, 100, 150…
BUCKET_STEPS = (10, 15, 20, 30, 40, 50, 70)
BUCKET_EDGES: tuple[int, ...] = (
    0,
    1,
    100,
    200,
    300,
    400,
    500,
    700,
    *(step * 10**power for power in range(2, 15) for step in BUCKET_STEPS),
)


class Measure(StrEnum):
    CHOSEN = "chosen"  # of the times it was in a hand when a card was chosen
    REFUSED = "refused"  # of the times it was asked
    GUESSED = "guessed"  # of the times it was answered, a right guess came next
    ANSWERS = "answers"  # has a distribution, and no hits
    REPLACED = "replaced"  # of the times it was drawn as the question
    FOOLS = "fools"  # of the times it was a dummy, the Answerer picked it
    LIKED = "liked"  # of its thumbs, those that were up


def measures_for(kind: str) -> list[Measure]:
    return [Measure(name) for name in DECK_KINDS[kind].measures]


class Rate(NamedTuple):
    hits: int = 0
    plays: int = 0
    games: int = 0
    expected: float = 0  # the hits that an average card would have had in its place

    def plus(self, other: "Rate") -> "Rate":
        expected = round(self.expected + other.expected, 4)
        return Rate(self.hits + other.hits, self.plays + other.plays, self.games + other.games, expected)

    @property
    def ripe(self) -> bool:
        """Whether there has been enough play for the rate to be shown."""
        return self.plays >= MIN_PLAYS and self.games >= MIN_GAMES

    @property
    def share(self) -> float:
        return self.hits / self.plays

    @property
    def percent(self) -> int:
        return round(100 * self.share)

    @property
    def at_least(self) -> float:
        """The lower end of the 95% Wilson score interval."""
        share, weight = self.share, min(self.plays, MAX_WEIGHT_PER_GAME * self.games)
        margin = Z_SCORE * math.sqrt(share * (1 - share) / weight + Z_SCORE**2 / (4 * weight**2))
        return max(0.0, (share + Z_SCORE**2 / (2 * weight) - margin) / (1 + Z_SCORE**2 / weight))

    @property
    def misses(self) -> "Rate":
        return self._replace(hits=self.plays - self.hits)

    @property
    def at_most(self) -> float:
        return 1 - self.misses.at_least


def bucket_of(hundredths: int) -> int:
    """Return the answer's histogram bucket, which is identified by its lower edge."""
    return BUCKET_EDGES[bisect_right(BUCKET_EDGES, hundredths) - 1]


def bucket_end(bucket: int) -> int:
    """Return the lower edge of the next bucket."""
    return BUCKET_EDGES[bisect_right(BUCKET_EDGES, bucket)]


def bucket_top(bucket: int) -> int:
    """Return the whole number that a range must reach to include this bucket."""
    return bucket // 100 if bucket == 0 or bucket_end(bucket) - bucket == 100 else bucket_end(bucket) // 100


class Bar(NamedTuple):
    start: int  # in hundredths
    end: int  # exclusive
    answers: int


@dataclass(frozen=True, slots=True)
class Distribution:
    buckets: Mapping[int, int]
    rate: Rate

    @property
    def commonest(self) -> tuple[int, Rate]:
        bucket = max(sorted(self.buckets), key=self.buckets.__getitem__)
        return bucket, self.rate._replace(hits=self.buckets[bucket])

    def outside(self, low: float, high: float) -> Rate:
        """Return the rate of answers outside the range. A bucket that straddles either end counts as inside."""
        beyond = (n for start, n in self.buckets.items() if bucket_end(start) / 100 <= low or start / 100 > high)
        return self.rate._replace(hits=sum(beyond))

    def bucket_at(self, place: int) -> int:
        """Return the bucket of the answer at this index, in ascending order."""
        for bucket in sorted(self.buckets):
            if (place := place - self.buckets[bucket]) < 0:
                break
        return bucket

    @property
    def usual(self) -> tuple[int, int]:
        """A range of whole numbers that holds all but the lowest and the highest tenth."""
        tenth = self.rate.plays // 10
        return self.bucket_at(tenth) // 100, bucket_top(self.bucket_at(self.rate.plays - 1 - tenth))

    @property
    def bars(self) -> list[Bar]:
        """A histogram of `BAR_COUNT` bars.

        The outer two absorb the extremes, so that a joke answer neither stands out nor flattens the chart.
        """
        edges = BUCKET_EDGES if 1 in self.buckets else (0, *BUCKET_EDGES[2:])
        tail = self.rate.plays // 10
        first, last = (bisect_left(edges, self.bucket_at(place)) for place in (tail, self.rate.plays - 1 - tail))
        span = max(BAR_COUNT, last - first + 1)
        first = max(0, first - (span - (last - first + 1)) // 2)
        cuts = [0, *(edges[first + span * bar // BAR_COUNT] for bar in range(1, BAR_COUNT)), BUCKET_EDGES[-1]]
        return [
            Bar(start, end, sum(n for bucket, n in self.buckets.items() if start <= bucket < end))
            for start, end in pairwise(cuts)
        ]


@dataclass(frozen=True, slots=True)
class SideStats:
    """The statistics of one side that rest on enough play to be shown."""

    rates: Mapping[Measure, Rate]
    spread: Distribution | None = None

    @classmethod
    def of(cls, kind: Kind, rates: Mapping[str, Sequence[Any]], buckets: Mapping[str, int], black: bool) -> "SideStats":
        ripe = {measure: rate for measure in measures_for(kind) if (rate := Rate(*rates.get(measure, ()))).ripe}
        # A black card's answers are never shown, even those counted before it became black.
        if (answers := ripe.pop(Measure.ANSWERS, None)) and not black:
            return cls(ripe, Distribution({int(bucket): count for bucket, count in buckets.items()}, answers))
        return cls(ripe)

    def __bool__(self) -> bool:
        return bool(self.rates or self.spread)

    def ranked(self, measure: Measure) -> Rate | None:
        """Return the rate to sort by. For answers that is their variety: the share outside the commonest bucket."""
        if measure == Measure.ANSWERS:
            return self.spread.commonest[1].misses if self.spread else None
        return self.rates.get(measure)
