"""Which of a working copy's cards the editor shows, and in what order."""

from dataclasses import asdict, dataclass
from typing import Any
from urllib.parse import urlencode

from django.db.models import Q, QuerySet
from django.http import QueryDict

from decks import access, health, insights, overwriting
from decks.figures import Measure
from decks.models import Card, Deck
from decks.pack import MAX_TEXT, tidy
from decks.words import plain

FINDINGS = ("duplicates", "near", "one_sided", "down")
SHOWS = (*FINDINGS, "black", "deleted", "advice")
RANKINGS = tuple(sign + measure for measure in Measure for sign in ("", "-"))  # with a minus, the lowest first


def matching(rows: QuerySet[Any], query: str) -> list[str]:
    """The ids of the rows that have all the query's words. In Python, since SQLite knows only ASCII's letter case."""
    words = set(plain(query).split())
    if not words:
        return list(rows.values_list("uid", flat=True))
    texts = rows.values_list("uid", "standard", "extended", "standard_choices", "extended_choices")
    found = []
    for uid, standard, extended, *choices in texts:
        text = plain(" ".join([standard, extended, *(choice for some in choices for choice in some or ())]))
        if all(word in text for word in words):
            found.append(uid)
    return found


@dataclass(frozen=True, slots=True)
class Selection:
    """What the editor's address asks for."""

    q: str = ""
    show: str = ""
    order: str = ""  # the last card first, beside the box that adds the next, unless "deck" or a ranking
    card: str = ""

    @classmethod
    def read(cls, query: QueryDict) -> "Selection":
        q, show, order, card = (tidy(query.get(name, "")[:MAX_TEXT]) for name in ("q", "show", "order", "card"))
        return cls(q, show if show in SHOWS else "", order if order in ("deck", *RANKINGS) else "", card)

    @property
    def query(self) -> str:
        return urlencode({name: value for name, value in asdict(self).items() if value})

    @property
    def narrowed(self) -> bool:
        return bool(self.q or self.show or self.card)

    def rows(self, deck: Deck, adult: bool) -> QuerySet[Card]:
        if self.show == "deleted":
            return overwriting.deleted_cards(deck, adult=adult)
        rows = access.working_cards(deck, adult=adult)
        if self.show == "black":
            rows = rows.filter(Q(black=True))
        if self.card:
            rows = rows.filter(uid=self.card)
        return rows if self.order == "deck" else rows.reverse()

    def pageable(self, deck: Deck, adult: bool) -> QuerySet[Card, str] | list[str]:
        """As `uids`, but where the database can choose the cards it reads only the page that is asked for."""
        if self.q or self.show in (*FINDINGS, "advice") or self.order in RANKINGS:
            return self.uids(deck, adult)
        return self.rows(deck, adult).values_list("uid", flat=True)

    def uids(self, deck: Deck, adult: bool) -> list[str]:
        found = matching(self.rows(deck, adult), self.q)
        if self.show in FINDINGS:
            wanted = set(found)
            found = [uid for uid in getattr(health.of(deck, adult=adult), self.show) if uid in wanted]
        elif self.show == "advice":
            wanted = set(insights.advised(deck, adult=adult))
            found = [uid for uid in found if uid in wanted]
        if self.order not in RANKINGS:
            return found
        figures, measure = insights.of_all(deck, self.rows(deck, adult)), Measure(self.order.lstrip("-"))
        return insights.ranked(found, figures, measure, lowest=self.order.startswith("-"))
