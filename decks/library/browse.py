"""Pages of listed decks, each with a sample card, in a constant number of queries."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from django.db.models import Q, QuerySet

from accounts import adult as adults
from decks import access
from decks.caching.results import cached
from decks.cards import tokenizer
from decks.covers import Cover
from decks.library import languages, search
from decks.library.deck_covers import cover_of
from decks.models import Deck, FrozenCard
from decks.models.library import Listing

PAGE_SIZE = 24
ANY_LANGUAGE = "any"


@dataclass(frozen=True)
class DeckTile:
    deck: Deck
    text: str = ""
    extended: bool = False
    black: bool = False
    languages: int = 1

    @property
    def cards(self) -> int:
        return self.deck.listing.cards + self.deck.listing.black * adults.is_enabled()

    @property
    def cover(self) -> Cover:
        assert self.deck.approved  # a tile is of a listed deck
        return cover_of(self.deck, self.deck.approved)


@dataclass(frozen=True)
class TilePage:
    tiles: list[DeckTile]
    number: int
    more: bool  # there is no total, since counting would read every match
    other_languages: bool = False  # whether matching decks in other languages were left out

    @property
    def tags(self) -> list[str]:
        used = Counter(tag for tile in self.tiles if tile.deck.approved for tag in tile.deck.approved.tags)
        return [tag for tag, _ in used.most_common(10)]


def language_first(language: str, *, order: str = "featured", **filters: Any) -> Iterator[QuerySet[Deck]]:
    """Yield the matching decks as querysets: those in this language, then the rest.

    A single query that sorted by language could not use an index.
    """
    base = tokenizer.base_language(language)
    yield from search.match(access.listed_decks(), language=base, **filters).in_order(order)
    rest = search.match(access.listed_decks(), **filters).in_order(order)
    yield from (part.exclude(listing__language=base) for part in rest)


def library_page(
    own_language: str,
    *,
    query: str = "",
    language: str = "",
    sort: str = "",
    number: int = 1,
    size: int = PAGE_SIZE,
    adult: bool = False,
    **filters: Any,
) -> TilePage:
    """Return a page of the library for a visitor who reads `own_language`.

    With no `language`, browsing keeps to their own, unless nothing in it matches. A search, or `ANY_LANGUAGE`, goes on
    to the others.
    """
    order, own = sort or ("relevance" if query else "featured"), tokenizer.base_language(own_language)
    others = False
    if not (language or query):
        matching = search.match(access.listed_decks(), adult=adult, **filters).decks
        if matching.filter(listing__language=own).exists():
            language = own
            foreign = matching.filter(Q(listing__language__lt=own) | Q(listing__language__gt=own))
            groups = languages.listed_groups()
            shown = {pk for pk, group in groups.items() if own in group}
            others = not shown.issuperset(foreign.values_list("pk", flat=True)[: len(shown) + 1])
    only = "" if language == ANY_LANGUAGE else language
    parts: Iterable[QuerySet[Deck]]
    if only or sort:
        parts = search.match(access.listed_decks(), query=query, language=only, adult=adult, **filters).in_order(order)
    else:
        parts = language_first(own, order=order, query=query, adult=adult, **filters)
    # A search shows the language in which it found the words.
    ids = languages.slice_ids(parts, (number - 1) * size, size + 1, prefer="" if query or only else own)
    return replace(tiles_for(ids, number=number, size=size, query=query, adult=adult), other_languages=others)


def slice_ids(parts: Iterable[QuerySet[Deck]], start: int, length: int) -> list[int]:
    """Return a slice of the ids of these querysets, as if they were concatenated."""
    ids: list[int] = []
    for part in parts:
        found = list(part.values_list("pk", flat=True)[start : start + length - len(ids)])
        ids += found
        if len(ids) == length:
            break
        start = start - part.count() if start and not found else 0
    return ids


def tile_page(
    parts: Iterable[QuerySet[Deck]], *, number: int = 1, size: int = PAGE_SIZE, query: str = "", adult: bool = False
) -> TilePage:
    """Return one page of tiles from ordered querysets of listed decks. After a search, each shows a matching card."""
    ids = slice_ids(parts, (number - 1) * size, size + 1)
    return tiles_for(ids, number=number, size=size, query=query, adult=adult)


def tiles_for(ids: list[int], *, number: int, size: int, query: str, adult: bool) -> TilePage:
    """Return the page of tiles for these decks. One id more than `size` says that another page follows."""
    rows = Deck.objects.select_related("approved", "listing", "owner").in_bulk(ids[:size])
    # A deck may have left the library between the two queries.
    page = [rows[pk] for pk in ids[:size] if pk in rows and hasattr(rows[pk], "listing")]
    terms = search.parse_query(query, adult=adult)
    hits = matching_cards(ids[:size], terms)
    shown = {deck.pk: hits.get(deck.pk, deck.listing.cover) for deck in page}
    cards = access.filter_visible(FrozenCard.objects.filter(pk__in=shown.values()), adult=adult)
    card_texts = {pk: texts for pk, *texts in cards.values_list(*["pk", "standard", "extended", "black"])}
    tiles = [
        make_tile(deck, terms, *card_texts[shown[deck.pk]]) if shown[deck.pk] in card_texts else DeckTile(deck)
        for deck in page
    ]
    groups = languages.listed_groups()
    tiles = [replace(tile, languages=len(groups.get(tile.deck.pk, ())) or 1) for tile in tiles]
    return TilePage(tiles, number, more=len(ids) > size)


def matching_cards(deck_ids: list[int], terms: list[search.QueryTerm]) -> dict[int, int]:
    """Return the id of the best-matching card by deck id. The index knows only each word's first card."""
    votes: dict[int, Counter[int]] = defaultdict(Counter)
    for term in terms:
        # A longer word says more about what is being looked for.
        for deck, card in term.probe(listing__in=deck_ids).values_list("listing", "card"):
            if card:
                votes[deck][card] += len(term.word)
    return {deck: cards.most_common(1)[0][0] for deck, cards in votes.items()}


def make_tile(deck: Deck, terms: list[search.QueryTerm], standard: str, extended: str, black: bool) -> DeckTile:
    front, back = (sum(term.word in text for term in terms) for text in map(tokenizer.normalize, (standard, extended)))
    return DeckTile(deck, extended if back > front else standard, extended=back > front, black=black)


@cached
def listed_languages() -> list[str]:
    return list(Listing.objects.order_by("language").values_list("language", flat=True).distinct())
