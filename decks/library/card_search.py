"""Finding single cards across the library, a page at a time.

The search index knows which of a deck's cards have each term. So the matching decks are found first, and read in small
groups, and only a group's cards are put in order. A page therefore costs the same however large the library is.
"""

import hashlib
import heapq
import operator
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import reduce
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet

from decks import access, pack
from decks.cards import tokenizer
from decks.cards.tags import TagFilter
from decks.library import search, search_index
from decks.library.listing import PLACES
from decks.library.search import QueryTerm
from decks.models import Deck, FrozenCard, Version, VersionCard
from decks.models.library import Term

MAX_GROUP_DECKS, MAX_GROUP_CARDS = 50, 25_000
# Decks may have all the words, yet never on one card. After this many groups, the page is returned short.
MAX_GROUPS_PER_PAGE = 20
POSITION_BITS = 16
MASK = 2**64 - 1


@dataclass(frozen=True)
class CardQuery:
    words: str = ""
    tags: TagFilter = field(default_factory=TagFilter)
    kind: str = ""
    language: str = ""
    audience: str = ""
    seed: str = ""  # without one, a deck's cards come together and in their order
    adult: bool = False


class Cursor(NamedTuple):
    """Where a page starts. `start` and `end` bound a group of decks, counted in places from the seed's first."""

    start: int = 0
    end: int | None = None  # None: the group is yet to be formed
    after: int = -1  # the sort key of the group's last card that was given out


class FoundCard(NamedTuple):
    card: pack.Card
    deck: Deck
    version: Version


class CardPage(NamedTuple):
    cards: list[FoundCard]
    next: Cursor | None


def find_cards(query: CardQuery, *, size: int, cursor: Cursor | None = None) -> CardPage:
    """Return a page of the listed decks' cards that match. Following `next` gives each card once."""
    finder, found = Finder(query), list[int]()
    cursor = cursor or Cursor()
    following: Cursor | None = None
    for _group in range(MAX_GROUPS_PER_PAGE):
        spots, end = finder.read_group(cursor)
        keyed = [(key, spot) for spot in spots if (key := finder.sort_key(spot)) > cursor.after]
        room = size - len(found)
        taken = heapq.nsmallest(room, keyed)
        found += [spot for _key, spot in taken]
        if len(keyed) > room:
            following = Cursor(cursor.start, end, taken[-1][0] if taken else cursor.after)
            break
        if end >= PLACES:
            break
        cursor = Cursor(end)
        if len(found) == size:
            following = cursor
            break
    else:
        following = cursor
    return CardPage(load_cards(found, query), following)


def any_of(words: list[str], adult: bool) -> list[QueryTerm]:
    return [QueryTerm(words[0], adult, alternatives=tuple(words[1:]))] if words else []


def seeded_order(seed: str) -> tuple[int, Callable[[int], int]]:
    """Return the place at which the seed starts to read decks, and its sort key for cards. No two keys are equal."""
    if not seed:
        return 0, int
    digest = hashlib.blake2b(seed.encode(), digest_size=24).digest()
    origin, first, second = (int.from_bytes(digest[at : at + 8]) | 1 for at in (0, 8, 16))

    def sort_key(spot: int) -> int:
        mixed = (spot * first + origin) & MASK
        return ((mixed ^ mixed >> 32) * second) & MASK

    return origin % PLACES, sort_key


class Finder:
    """Reads one query's matches from the index. A match is a *spot*: a version's id and a position, in one number."""

    def __init__(self, query: CardQuery) -> None:
        self.adult = adult = access.shows_black(adult=query.adult)
        self.origin, self.sort_key = seeded_order(query.seed)
        tagged = any_of([*map(search_index.card_tag_term, query.tags.wanted)], adult)
        matches = search.match(
            access.listed_decks(),
            query=query.words,
            kind=query.kind,
            language=query.language,
            audience=query.audience,
            adult=adult,
            also=tagged,
        )
        self.decks = matches.decks
        self.needed = [*matches.wanted, *tagged] or [QueryTerm(search_index.ANY_CARD, adult)]
        self.unwanted = any_of([*map(search_index.card_tag_term, query.tags.unwanted)], adult)

    def decks_between(self, start: int, end: int) -> Iterator[QuerySet[Deck]]:
        """Yield the matching decks in this range of places from the origin, which wraps round after the last."""
        for lap in (0, PLACES):
            low, high = max(self.origin + start - lap, 0), min(self.origin + end - lap, PLACES)
            if low < high:
                yield self.decks.filter(listing__place__gte=low, listing__place__lt=high).order_by("listing__place")

    def read_group(self, cursor: Cursor) -> tuple[list[int], int]:
        """Return the spots in the cursor's group of decks, and the place at which that group ends."""
        decks: list[tuple[Any, ...]] = []
        limit = MAX_GROUP_DECKS * (1 if cursor.end is None else 2)  # a group may gain decks while it is being read
        for part in self.decks_between(cursor.start, cursor.end or PLACES):
            decks += part.values_list("pk", "approved", "listing__place")[: limit - len(decks)]
        terms = self.read_terms([pk for pk, *_rest in decks])
        spots: list[int] = []
        for number, (pk, version, place) in enumerate(decks, 1):
            first = version << POSITION_BITS
            spots += [first + position for position in self.positions(terms[pk])]
            if cursor.end is None and (number == MAX_GROUP_DECKS or len(spots) >= MAX_GROUP_CARDS):
                return spots, (place - self.origin) % PLACES + 1
        return spots, cursor.end or PLACES

    def read_terms(self, deck_ids: list[int]) -> dict[int, list[tuple[QueryTerm, bytes]]]:
        """Return, by deck id, the packed positions of the cards that have each of the query's terms."""
        found = defaultdict(list)
        for term in [*self.needed, *self.unwanted]:
            rows: QuerySet[Term] = term.probe(listing__in=deck_ids)
            for deck, plain, black in rows.values_list("listing", "positions", "black_positions"):
                found[deck].append((term, bytes(plain) + bytes(black) * self.adult))
        return found

    def positions(self, rows: list[tuple[QueryTerm, bytes]]) -> set[int]:
        having: dict[QueryTerm, set[int]] = defaultdict(set)
        for term, packed in rows:
            having[term].update(search_index.unpack_positions(packed))
        matching = set.intersection(*(having[term] for term in self.needed))
        return matching.difference(*(having[term] for term in self.unwanted))


def load_cards(spots: list[int], query: CardQuery) -> list[FoundCard]:
    """Read the cards at these spots through `access`, which leaves out any that the index should no longer have."""
    if not spots:
        return []
    positions = defaultdict(list)
    for spot in spots:
        version, position = divmod(spot, 1 << POSITION_BITS)
        positions[version].append(position)
    places = VersionCard.objects.filter(
        reduce(operator.or_, (Q(version=version, position__in=some) for version, some in positions.items()))
    )
    ids = {
        (version << POSITION_BITS) + at: card for version, at, card in places.values_list("version", "position", "card")
    }
    rows = access.filter_visible(FrozenCard.objects.all(), adult=query.adult).in_bulk(ids.values())
    listed = access.listed_decks().filter(approved__in=positions).select_related("approved")
    decks = {deck.approved.pk: (deck, deck.approved) for deck in listed if deck.approved}
    shown = [spot for spot in spots if ids.get(spot) in rows and spot >> POSITION_BITS in decks]
    cards = access.as_cards(rows[ids[spot]] for spot in shown)
    # The index has only pairs of characters for scripts without spaces, so it cannot tell that they stand together.
    runs = tokenizer.unspaced_runs(search.normalize_query(query.words))
    return [
        FoundCard(card, *decks[spot >> POSITION_BITS])
        for spot, card in zip(shown, cards, strict=True)
        if all(run in searched_text(card) for run in runs)
    ]


def searched_text(card: pack.Card) -> str:
    return tokenizer.normalize(
        " ".join([*(text for side in card.sides for text in (side.text, *side.choices)), *card.tags])
    )
