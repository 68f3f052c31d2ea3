"""Which of a working copy's cards the editor shows, and in what order."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

from django.db.models import Q, QuerySet
from django.http import QueryDict

from decks import access
from decks.cards.tags import TagFilter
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
    """Return the ids of the rows that contain every word of the query."""
    return [uid for (uid,) in matching_values(rows, query, "uid")]


def matching_values(rows: QuerySet[Any], query: str, *columns: str) -> list[Sequence[Any]]:
    """Return some columns of the rows that have every word of the query in their sides, tags or source.

    The matching is done in Python, since SQLite ignores letter case only in ASCII.
    """
    words = set(normalize(query).split())
    if not words:
        return list(rows.values_list(*columns))
    texts = rows.values_list("standard", "extended", "source", "standard_choices", "extended_choices", "tags", *columns)
    found = []
    for standard, extended, source, front, back, tags, *values in texts.iterator():
        text = normalize(" ".join([standard, extended, source, *(front or ()), *(back or ()), *tags]))
        if all(word in text for word in words):
            found.append(values)
    return found


@dataclass(frozen=True, slots=True)
class SheetFilter:
    """The editor's search, filter and order, as given in its query string."""

    q: str = ""
    show: str = ""
    order: str = ""  # "deck", a ranking, or empty for the last card first (next to the box that adds cards)
    card: str = ""
    tags: TagFilter = field(default_factory=TagFilter)
    untagged: bool = False

    @classmethod
    def read(cls, query: QueryDict) -> "SheetFilter":
        q, show, order, card = (tidy(query.get(name, "")[:MAX_TEXT]) for name in ("q", "show", "order", "card"))
        show, order = show if show in SHOW_CHOICES else "", order if order in ("deck", *RANKINGS) else ""
        return cls(q, show, order, card, TagFilter.parse(query.getlist("tag")), bool(query.get("untagged")))

    @property
    def query(self) -> str:
        fields = {"q": self.q, "show": self.show, "order": self.order, "card": self.card, "tag": self.tags.terms}
        fields["untagged"] = "on" if self.untagged else ""
        return urlencode({name: value for name, value in fields.items() if value}, doseq=True)

    @property
    def tag(self) -> str:
        """The tag that is shown, if the filter names just one."""
        return self.tags.wanted[0] if len(self.tags.wanted) == 1 and not self.tags.unwanted else ""

    @property
    def narrowed(self) -> bool:
        return bool(self.q or self.show or self.card or self.tags or self.untagged)

    def rows(self, deck: Deck, adult: bool) -> QuerySet[Card]:
        if self.show == "deleted":
            return self.with_tags(overwritten_text.deleted_cards(deck, adult=adult))
        rows = self.with_tags(access.working_cards(deck, adult=adult))
        if self.show == "black":
            rows = rows.filter(Q(black=True))
        if self.card:
            rows = rows.filter(uid=self.card)
        return rows if self.order == "deck" else rows.reverse()

    def with_tags(self, rows: QuerySet[Card]) -> QuerySet[Card]:
        return access.with_tags(rows.filter(tags=[]) if self.untagged else rows, self.tags)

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
