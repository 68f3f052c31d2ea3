"""Pages of listed decks, each with a sample card, in a constant number of queries."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from django.db.models import QuerySet

from accounts import adult as adults
from decks import access
from decks.cards import tokenizer
from decks.library import search
from decks.models import Deck, FrozenCard
from decks.models.library import Listing

PAGE_SIZE = 24


@dataclass(frozen=True)
class DeckTile:
    deck: Deck
    text: str = ""
    extended: bool = False
    black: bool = False

    @property
    def cards(self) -> int:
        return self.deck.listing.cards + self.deck.listing.black * adults.is_enabled()


@dataclass(frozen=True)
class TilePage:
    tiles: list[DeckTile]
    number: int
    more: bool  # there is no total, since counting would read every match

    @property
    def tags(self) -> list[str]:
        used = Counter(tag for tile in self.tiles if tile.deck.approved for tag in tile.deck.approved.tags)
        return [tag for tag, _ in used.most_common(10)]


def language_first(language: str, *, kind: str = "", tag: str = "") -> Iterator[QuerySet[Deck]]:
    """Yield the featured order as two querysets: decks in this language, then the rest.

    A single query that sorted by language could not use an index.
    """
    matching = partial(search.match, access.listed_decks(), kind=kind, tag=tag)
    base = tokenizer.base_language(language)
    yield from matching(language=base).in_order("featured")
    yield from (part.exclude(listing__language=base) for part in matching().in_order("featured"))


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


def listed_languages() -> list[str]:
    return list(Listing.objects.order_by("language").values_list("language", flat=True).distinct())
