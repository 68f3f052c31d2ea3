"""Advice from a side's statistics. It is given only when the whole confidence interval is past the threshold."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils.translation import gettext, gettext_noop

from decks.pack import MAX_NUMBER
from decks.stats.measures import Distribution, Measure, SideStats, bucket_top

SAME_ANSWER_SHARE = 0.65  # of answers in one bucket
OUT_OF_RANGE_SHARE = 0.3  # of answers beyond the range
REJECTED_SHARE = 0.25  # refused or replaced
RARELY_PICKED_RATIO = 0.6  # of the picks expected of an average card
MIN_LIKED_SHARE = 0.5


class Advice(NamedTuple):
    name: str
    numbers: tuple[int, ...] = ()

    def __str__(self) -> str:
        return gettext(MESSAGES[self.name]) % dict(zip(("low", "high"), map(intcomma, self.numbers), strict=False))


MESSAGES = {
    "zero": gettext_noop("Nearly everyone answers 0"),
    "alike": gettext_noop("Nearly everyone answers about %(low)s"),
    "range": gettext_noop("Answers fall outside your range: use %(low)s to %(high)s?"),
    Measure.CHOSEN: gettext_noop("Rarely chosen"),
    Measure.FOOLS: gettext_noop("Rarely fools anyone as a dummy"),
    Measure.REFUSED: gettext_noop("Often refused"),
    Measure.REPLACED: gettext_noop("Often replaced: hard to answer?"),
    Measure.LIKED: gettext_noop("Mostly thumbs down"),
}


def for_answers(spread: Distribution, span: Sequence[float] | None) -> Iterator[Advice]:
    bucket, commonest = spread.commonest
    # A wide bucket hides variety: every height in centimetres is in one, and so is every year of birth.
    if bucket_top(bucket) == bucket // 100 and commonest.at_least > SAME_ANSWER_SHARE:
        yield Advice("alike", (bucket // 100,)) if bucket else Advice("zero")
    elif span and spread.outside(*span).at_least > OUT_OF_RANGE_SHARE:
        yield Advice("range", tuple(min(end, MAX_NUMBER - 1) for end in spread.usual))


def for_side(figures: SideStats, span: Sequence[float] | None = None) -> list[Advice]:
    """Return the advice for one side. `span` is the range of answers that its author set."""
    found = list(for_answers(figures.spread, span)) if figures.spread else []
    for measure, rate in figures.rates.items():
        match measure:
            case Measure.CHOSEN | Measure.FOOLS if rate.at_most < RARELY_PICKED_RATIO * rate.expected / rate.plays:
                found.append(Advice(measure))
            case Measure.REFUSED | Measure.REPLACED if rate.at_least > REJECTED_SHARE:
                found.append(Advice(measure))
            case Measure.LIKED if rate.at_most < MIN_LIKED_SHARE:
                found.append(Advice(measure))
    return found
