"""What a side's figures suggest. Each piece of advice needs the whole confidence interval on its side."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils.translation import gettext, gettext_noop

from decks.figures import Figures, Measure, Spread, top_of
from decks.pack import MAX_NUMBER

ALIKE = 0.65  # of answers in one bucket
OUTSIDE = 0.3  # of answers beyond the range
SPURNED = 0.25  # refused or replaced
RARE = 0.6  # of what an average card would have managed
LIKED = 0.5


class Advice(NamedTuple):
    name: str
    numbers: tuple[int, ...] = ()

    def __str__(self) -> str:
        return gettext(WORDS[self.name]) % dict(zip(("low", "high"), map(intcomma, self.numbers), strict=False))


WORDS = {
    "zero": gettext_noop("Nearly everyone answers 0"),
    "alike": gettext_noop("Nearly everyone answers about %(low)s"),
    "range": gettext_noop("Answers fall outside your range: use %(low)s to %(high)s?"),
    Measure.CHOSEN: gettext_noop("Rarely chosen"),
    Measure.FOOLS: gettext_noop("Rarely fools anyone as a dummy"),
    Measure.REFUSED: gettext_noop("Often refused"),
    Measure.REPLACED: gettext_noop("Often replaced: hard to answer?"),
    Measure.LIKED: gettext_noop("Mostly thumbs down"),
}


def on_answers(spread: Spread, span: Sequence[float] | None) -> Iterator[Advice]:
    bucket, commonest = spread.commonest
    # A wide bucket hides variety: every height in centimetres is in one, and so is every year of birth.
    if top_of(bucket) == bucket // 100 and commonest.at_least > ALIKE:
        yield Advice("alike", (bucket // 100,)) if bucket else Advice("zero")
    elif span and spread.outside(*span).at_least > OUTSIDE:
        yield Advice("range", tuple(min(end, MAX_NUMBER - 1) for end in spread.usual))


def on(figures: Figures, span: Sequence[float] | None = None) -> list[Advice]:
    """`span` is the range that the author gave the side."""
    found = list(on_answers(figures.spread, span)) if figures.spread else []
    for measure, rate in figures.rates.items():
        match measure:
            case Measure.CHOSEN | Measure.FOOLS if rate.at_most < RARE * rate.expected / rate.plays:
                found.append(Advice(measure))
            case Measure.REFUSED | Measure.REPLACED if rate.at_least > SPURNED:
                found.append(Advice(measure))
            case Measure.LIKED if rate.at_most < LIKED:
                found.append(Advice(measure))
    return found
