"""Template tags for the play statistics that a deck's authors see."""

from typing import Any, NamedTuple

from django import template
from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from decks.models import Deck
from decks.stats import card_stats
from decks.stats.measures import BUCKET_EDGES, Bar, Distribution, Measure, Rate, SideStats

register = template.Library()
register.simple_tag(card_stats.ids_with_advice, name="advised_cards")

BAR_HEIGHT_PX = 22
WEEK_HEIGHT_PX = 72


class StatColumn(NamedTuple):
    measure: Measure
    label: Any
    meaning: Any
    highest: Any
    lowest: Any


STAT_COLUMNS = (
    StatColumn(
        Measure.CHOSEN,
        gettext_lazy("Chosen"),
        gettext_lazy("How often a player who held it chose to ask it."),
        gettext_lazy("Most chosen first"),
        gettext_lazy("Least chosen first"),
    ),
    StatColumn(
        Measure.REFUSED,
        gettext_lazy("Refused"),
        gettext_lazy("How often the player who was asked it refused to answer."),
        gettext_lazy("Most refused first"),
        gettext_lazy("Least refused first"),
    ),
    StatColumn(
        Measure.GUESSED,
        gettext_lazy("Guessed"),
        gettext_lazy("How often a right guess came straight after its answer."),
        gettext_lazy("Most telling first"),
        gettext_lazy("Least telling first"),
    ),
    StatColumn(
        Measure.ANSWERS,
        gettext_lazy("Answers"),
        gettext_lazy("How its answers spread, from low to high, and the range that holds most of them."),
        gettext_lazy("Most varied first"),
        gettext_lazy("Least varied first"),
    ),
    StatColumn(
        Measure.REPLACED,
        gettext_lazy("Replaced"),
        gettext_lazy("How often somebody could not answer it, and had another drawn."),
        gettext_lazy("Most replaced first"),
        gettext_lazy("Least replaced first"),
    ),
    StatColumn(
        Measure.FOOLS,
        gettext_lazy("Fools"),
        gettext_lazy("How often the Answerer picked it when it was a dummy."),
        gettext_lazy("Best dummies first"),
        gettext_lazy("Worst dummies first"),
    ),
    StatColumn(
        Measure.LIKED,
        gettext_lazy("Liked"),
        gettext_lazy("How many of the thumbs that players gave it were up."),
        gettext_lazy("Most liked first"),
        gettext_lazy("Least liked first"),
    ),
)


@register.simple_tag
def stat_columns(deck: Deck) -> list[StatColumn]:
    """The statistics columns for the deck's kind, or none if the deck has never been played."""
    return [column for column in STAT_COLUMNS if deck.plays and column.measure in deck.deck_kind.measures]


@register.filter
def rate_of(figures: SideStats, measure: Measure) -> Rate | None:
    return figures.rates.get(measure)


def bar_label(bar: Bar) -> str:
    low, high = (intcomma(-(-edge // 100)) for edge in (bar.start, bar.end))
    numbers = {"low": low, "high": high, "answers": intcomma(bar.answers)}
    if bar.end == BUCKET_EDGES[-1]:
        return _("%(low)s or more: %(answers)s") % numbers
    if bar.end == 1:
        return _("exactly 0: %(answers)s") % numbers
    if bar.start <= 1:
        return _("under %(high)s: %(answers)s") % numbers
    return _("%(low)s to under %(high)s: %(answers)s") % numbers


@register.simple_tag
def distribution_chart(spread: Distribution) -> dict[str, Any]:
    bars = spread.bars
    most = max(bar.answers for bar in bars)
    heights = [max(2, round(BAR_HEIGHT_PX * bar.answers / most)) for bar in bars]
    return {
        "bars": [(8 * at, BAR_HEIGHT_PX - high, high, bars[at].answers) for at, high in enumerate(heights)],
        "words": "\n".join(bar_label(bar) for bar in bars if bar.answers),
    }


@register.inclusion_tag("decks/stats/weeks.html")
def games_over_time(deck: Deck) -> dict[str, Any]:
    weeks = card_stats.games_per_week(deck)
    most, bars = max(games for _, games in weeks), []
    for at, (monday, games) in enumerate(weeks):
        high = max(4, round(WEEK_HEIGHT_PX * games / most)) if games else 2
        bars.append({"monday": monday, "games": games, "x": 10 * at, "y": WEEK_HEIGHT_PX - high, "height": high})
    return {"deck": deck, "weeks": bars, "most": most, "width": 10 * len(weeks) - 2, "height": WEEK_HEIGHT_PX}
