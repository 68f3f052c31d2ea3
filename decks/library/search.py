"""Searching listed decks, using the inverted index that `search_index` writes.

The cost is bounded either way. If one of the query's terms is rare, its few decks are fetched and ranked. If all are
common, the database scans an index that is already in the wanted order, and stops at a full page.
"""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

from django.db.models import Case, F, IntegerField, OuterRef, Q, QuerySet, Subquery, Value, When
from django.db.models.expressions import RawSQL
from django.db.models.functions import Lower
from django.db.models.lookups import IsNull

from accounts import adult as adults
from accounts.models import User
from decks import pack
from decks.cards import tokenizer
from decks.models import Deck
from decks.models.library import Passage, Term

COMMON_TERM_DECKS = 300  # a term in this many decks is common
MIN_PREFIX_LENGTH = 3
MAX_QUERY_LENGTH = 200
MAX_QUERY_WORDS = 10
ORDERS = {
    "relevance": ("-relevance", "-pk"),
    "featured": ("-featured", "-likes", "-pk"),
    "newest": ("-listing__listed_at", "-pk"),
    "liked": ("-likes", "-pk"),
    "played": ("-plays", "-pk"),
}


@dataclass(frozen=True)
class QueryTerm:
    """A term that a deck must have."""

    word: str
    adult: bool
    prefix: bool = False
    alternatives: tuple[str, ...] = ()  # other terms, any of which will do instead

    def condition(self, path: str = "", value: Callable[[bytes], object] = bytes) -> Q:
        word, end = value(self.word.encode()), value(self.word.encode() + b"\xff")
        lookups = {"word__gte": word, "word__lt": end} if self.prefix else {"word": word}
        if self.alternatives:
            lookups = {"word__in": [word, *(value(other.encode()) for other in self.alternatives)]}
        if not self.adult:
            lookups["weight__gt"] = 0
        return Q(**{path + lookup: value for lookup, value in lookups.items()})

    def terms(self) -> QuerySet[Term]:
        return Term.objects.filter(self.condition())

    def probe(self, **decks: object) -> QuerySet[Term]:
        """Return the matching index rows within a few given decks.

        PostgreSQL estimates a narrow range at a row or two, and would scan all of it for each deck. Putting the bounds
        in subqueries hides them from the planner, which then starts from the decks.
        """
        return Term.objects.filter(self.condition(value=lambda word: RawSQL("SELECT %s", [word])), **decks)

    def weight(self) -> Subquery:
        """Return the term's weight in the outer query's deck, or null. An exact match counts double a prefix match."""
        score = Case(
            When(word=self.word.encode(), then=F("weight") * 2), default=F("weight"), output_field=IntegerField()
        )
        found = self.probe(listing=OuterRef("pk"))
        return Subquery(found.annotate(score=score).order_by("-score").values("score")[:1])

    def sample(self) -> list[int]:
        """Return the ids of the decks that have the term, up to `COMMON_TERM_DECKS`."""
        return list(self.terms().values_list("listing", flat=True)[:COMMON_TERM_DECKS])


def subquery_exists(rows: QuerySet[Any]) -> IsNull:
    """Like `Exists`, but PostgreSQL cannot turn it into a join. Planning six joins takes longer than the search."""
    return IsNull(Subquery(rows.values("listing")[:1]), False)


def normalize_query(query: str) -> str:
    return tokenizer.normalize(pack.tidy(query[:MAX_QUERY_LENGTH]))


def query_parts(text: str) -> list[str]:
    """Split a normalized query into the strings that a text must contain, for a search without the index."""
    return [*tokenizer.spaced_words(text), *tokenizer.unspaced_runs(text)] or [text]


def parse_query(query: str, *, adult: bool) -> list[QueryTerm]:
    text = normalize_query(query)
    terms = [QueryTerm(word, adult, prefix=len(word) >= MIN_PREFIX_LENGTH) for word in tokenizer.spaced_words(text)]
    terms += [
        QueryTerm(pair, adult) for run in tokenizer.unspaced_runs(text) for pair in tokenizer.bigrams(run) or [run]
    ]
    return list(dict.fromkeys(terms))[:MAX_QUERY_WORDS]


@dataclass(frozen=True)
class Matches:
    decks: QuerySet[Deck]
    wanted: list[QueryTerm]
    many: bool = False  # too many to rank them all

    def in_order(self, order: str) -> list[QuerySet[Deck]]:
        """Return the matches in one of `ORDERS`, as querysets to be concatenated."""
        if order != "relevance":
            return [self.decks.order_by(*ORDERS[order])]
        if not (self.many and self.wanted):
            return [with_relevance(self.decks, self.wanted).order_by(*ORDERS[order])]
        lead = max(self.wanted, key=lambda term: (not term.prefix, len(term.word)))
        if lead.prefix:
            # No index orders a prefix's decks. So rank those where it weighs most, and append the rest.
            best = list(
                lead.terms().order_by("-weight", "-listing_id").values_list("listing", flat=True)[:COMMON_TERM_DECKS]
            )
            first = with_relevance(self.decks.filter(pk__in=best), self.wanted).order_by(*ORDERS[order])
            return [first, self.decks.exclude(pk__in=best).order_by(*ORDERS["featured"])]
        with_lead = self.decks.filter(lead.condition("listing__terms__"))
        weighted = with_lead.annotate(relevance=F("listing__terms__weight"), place=F("listing__terms__listing"))
        return [weighted.order_by("-relevance", "-place")]


def match(
    decks: QuerySet[Deck],
    *,
    query: str = "",
    kind: str = "",
    language: str = "",
    tag: str = "",
    author: str = "",
    audience: str = "",
    adult: bool = False,
    also: Sequence[QueryTerm] = (),
) -> Matches:
    """Return the listed decks among these that pass the filters, and have every word of the query and `also`."""
    adult = adult and adults.is_enabled()
    decks = decks.filter(listing__isnull=False)
    if author:
        named = User.objects.alias(lower=Lower("username")).filter(lower=Lower(Value(pack.tidy(author))))
        decks = decks.filter(owner__in=named)
    wanted = parse_query(query, adult=adult)
    if pack.tidy(query) and not wanted:
        return Matches(decks.none(), [])
    for run in tokenizer.unspaced_runs(normalize_query(query)):
        if len(run) > 2:
            passages = Passage.objects.filter(listing=OuterRef("pk"), text__contains=run)
            decks = decks.filter(subquery_exists(passages if adult else passages.filter(black=False)))
    filters = {"kind": kind, "language": language, "tag": tag, "audience": audience}
    facets = [
        QueryTerm(tokenizer.facet_term(name, value[:MAX_QUERY_LENGTH]), adult)
        for name, value in filters.items()
        if value
    ]
    return filter_by_terms(decks, [*wanted, *facets, *also])


def find(decks: QuerySet[Deck], **filters: Any) -> QuerySet[Deck]:
    """Return what `match` finds as one unordered queryset, annotated with `relevance` (higher is better)."""
    matches = match(decks, **filters)
    return with_relevance(matches.decks, matches.wanted)


def filter_by_terms(decks: QuerySet[Deck], needs: list[QueryTerm]) -> Matches:
    samples = dict(map(sample_term, needs))
    for term, sample in samples.items():
        if len(sample) == COMMON_TERM_DECKS:
            decks = decks.filter(subquery_exists(term.probe(listing=OuterRef("pk"))))
    wanted = [term for term in samples if not tokenizer.is_facet(term.word)]
    if rare := [set(sample) for sample in samples.values() if len(sample) < COMMON_TERM_DECKS]:
        return Matches(decks.filter(pk__in=set.intersection(*rare)), wanted)
    return Matches(decks, wanted, many=True)


def sample_term(need: QueryTerm) -> tuple[QueryTerm, list[int]]:
    """Return the term and a sample of its decks. A prefix that is itself a common word is matched exactly."""
    sample = need.sample()
    if (
        need.prefix
        and len(sample) == COMMON_TERM_DECKS
        and len((whole := replace(need, prefix=False)).sample()) == COMMON_TERM_DECKS
    ):
        return whole, sample
    return need, sample


def with_relevance(decks: QuerySet[Deck], wanted: list[QueryTerm]) -> QuerySet[Deck]:
    relevance = reduce(operator.add, [term.weight() for term in wanted]) if wanted else Value(0)
    found: QuerySet[Deck] = decks.annotate(relevance=relevance)
    return found


def find_own(
    decks: QuerySet[Deck], *, query: str = "", kind: str = "", language: str = "", tag: str = "", audience: str = ""
) -> QuerySet[Deck]:
    """Search an author's own decks by their working copies' details.

    This is done in Python, since the index has no drafts and the quota keeps the decks few.
    """
    wanted = query_parts(normalize_query(query))

    def matches(deck: Deck) -> bool:
        details = tokenizer.normalize(" ".join([deck.title, deck.description, *deck.tags]))
        return (
            all(word in details for word in wanted)
            and kind in ("", deck.kind)
            and audience in ("", *deck.audience)
            and language.lower() in ("", deck.language.lower(), tokenizer.base_language(deck.language))
            and (not tag or normalize_query(tag) in map(tokenizer.normalize, deck.tags))
        )

    if query or kind or language or tag or audience:
        decks = decks.filter(pk__in=[deck.pk for deck in decks.all() if matches(deck)])
    return with_relevance(decks, [])
