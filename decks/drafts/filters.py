"""Which of a working copy's cards the editor shows, and in what order."""

from dataclasses import asdict, dataclass
from typing import Any
from urllib.parse import urlencode

from django.db.models import Q, QuerySet
from django.http import QueryDict

from decks import access
from decks.cards.tokenizer import normalize
from decks.drafts import checks, overwritten_text
from decks.models import Card, Deck
from decks.pack import MAX_TEXT, tidy
from decks.stats import card_stats
from decks.stats.measures import Measure

HEALTH_FILTERS = ("duplicates", "near", "one_sided", "down")
SHOW_CHOICES = (*HEALTH_FILTERS, "black", "deleted", "advice")
RANKINGS = tuple(sign + measure for measure in Measure for sign in ("", "-"))  # with a minus, the lowest first


def matching_ids(rows: QuerySet[Any], query: str) -> list[str]:
    """Return the ids of the rows that contain every word of the query.

    The matching is done in Python, since SQLite ignores letter case only in ASCII.
    """
    words = set(normalize(query).split())
    if not words:
        return list(rows.values_list("uid", flat=True))
    texts = rows.values_list("uid", "standard", "extended", "standard_choices", "extended_choices")
    found = []
    for uid, standard, extended, *choices in texts:
        text = normalize(" ".join([standard, extended, *(choice for some in choices for choice in some or ())]))
        if all(word in text for word in words):
            found.append(uid)
    return found


@dataclass(frozen=True, slots=True)
class SheetFilter:
    """The editor's search, filter and order, as given in its query string."""

    q: str = ""
    show: str = ""
    order: str = ""  # "deck", a ranking, or empty for the last card first (next to the box that adds cards)
    card: str = ""

    @classmethod
    def read(cls, query: QueryDict) -> "SheetFilter":
        q, show, order, card = (tidy(query.get(name, "")[:MAX_TEXT]) for name in ("q", "show", "order", "card"))
        return cls(q, show if show in SHOW_CHOICES else "", order if order in ("deck", *RANKINGS) else "", card)

    @property
    def query(self) -> str:
        return urlencode({name: value for name, value in asdict(self).items() if value})

    @property
    def narrowed(self) -> bool:
        return bool(self.q or self.show or self.card)

    def rows(self, deck: Deck, adult: bool) -> QuerySet[Card]:
        if self.show == "deleted":
            return overwritten_text.deleted_cards(deck, adult=adult)
        rows = access.working_cards(deck, adult=adult)
        if self.show == "black":
            rows = rows.filter(Q(black=True))
        if self.card:
            rows = rows.filter(uid=self.card)
        return rows if self.order == "deck" else rows.reverse()

    def pageable(self, deck: Deck, adult: bool) -> QuerySet[Card, str] | list[str]:
        """Return the same ids as `uids`, as a lazy queryset where possible, so that only one page is read."""
        if self.q or self.show in (*HEALTH_FILTERS, "advice") or self.order in RANKINGS:
            return self.uids(deck, adult)
        return self.rows(deck, adult).values_list("uid", flat=True)

    def uids(self, deck: Deck, adult: bool) -> list[str]:
        found = matching_ids(self.rows(deck, adult), self.q)
        if self.show in HEALTH_FILTERS:
            wanted = set(found)
            found = [uid for uid in getattr(checks.deck_health(deck, adult=adult), self.show) if uid in wanted]
        elif self.show == "advice":
            wanted = set(card_stats.ids_with_advice(deck, adult=adult))
            found = [uid for uid in found if uid in wanted]
        if self.order not in RANKINGS:
            return found
        figures, measure = card_stats.for_queryset(deck, self.rows(deck, adult)), Measure(self.order.lstrip("-"))
        return card_stats.rank_by_measure(found, figures, measure, lowest=self.order.startswith("-"))
