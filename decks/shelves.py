"""A page of listed decks, each with the card that stands for it, in the same few queries however many there are."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from django.db.models import QuerySet

from accounts import adult as adults
from decks import access, search, words
from decks.models import Deck, FrozenCard
from decks.models.library import Listing

PAGE = 24


@dataclass(frozen=True)
class Tile:
    deck: Deck
    text: str = ""
    extended: bool = False
    black: bool = False

    @property
    def cards(self) -> int:
        return self.deck.listing.cards + self.deck.listing.black * adults.offered()


@dataclass(frozen=True)
class Shelf:
    tiles: list[Tile]
    number: int
    more: bool  # there is no total, since counting would read every match

    @property
    def tags(self) -> list[str]:
        used = Counter(tag for tile in self.tiles if tile.deck.approved for tag in tile.deck.approved.tags)
        return [tag for tag, _ in used.most_common(10)]


def language_first(language: str, *, kind: str = "", tag: str = "") -> Iterator[QuerySet[Deck]]:
    """The library's best in two parts, since one query that sorted by language could not follow an index."""
    matching = partial(search.match, access.listed_decks(), kind=kind, tag=tag)
    base = words.base_language(language)
    yield from matching(language=base).in_order("featured")
    yield from (part.exclude(listing__language=base) for part in matching().in_order("featured"))


def stretch(parts: Iterable[QuerySet[Deck]], start: int, length: int) -> list[int]:
    """A slice of the parts' ids, laid end to end."""
    ids: list[int] = []
    for part in parts:
        found = list(part.values_list("pk", flat=True)[start : start + length - len(ids)])
        ids += found
        if len(ids) == length:
            break
        start = start - part.count() if start and not found else 0
    return ids


def shelf(
    parts: Iterable[QuerySet[Deck]], *, number: int = 1, size: int = PAGE, query: str = "", adult: bool = False
) -> Shelf:
    """One page of listed decks that are already in order. After a search, each shows a card that matched."""
    ids = stretch(parts, (number - 1) * size, size + 1)
    rows = Deck.objects.select_related("approved", "listing", "owner").in_bulk(ids[:size])
    # A deck may have left the library between the two queries.
    page = [rows[pk] for pk in ids[:size] if pk in rows and hasattr(rows[pk], "listing")]
    needs = search.needs_of(query, adult=adult)
    hits = matching_cards(ids[:size], needs)
    shown = {deck.pk: hits.get(deck.pk, deck.listing.cover) for deck in page}
    cards = access.visible(FrozenCard.objects.filter(pk__in=shown.values()), adult=adult)
    faces = {pk: face for pk, *face in cards.values_list(*["pk", "standard", "extended", "black"])}
    tiles = [tile(deck, needs, *faces[shown[deck.pk]]) if shown[deck.pk] in faces else Tile(deck) for deck in page]
    return Shelf(tiles, number, more=len(ids) > size)


def matching_cards(deck_ids: list[int], needs: list[search.Need]) -> dict[int, int]:
    """For each deck, the card that is first to have the most of the wanted words."""
    votes: dict[int, Counter[int]] = defaultdict(Counter)
    for need in needs:
        # A longer word says more about what is being looked for.
        for deck, card in need.probe(listing__in=deck_ids).values_list("listing", "card"):
            if card:
                votes[deck][card] += len(need.word)
    return {deck: cards.most_common(1)[0][0] for deck, cards in votes.items()}


def tile(deck: Deck, needs: list[search.Need], standard: str, extended: str, black: bool) -> Tile:
    front, back = (sum(need.word in text for need in needs) for text in map(words.plain, (standard, extended)))
    return Tile(deck, extended if back > front else standard, extended=back > front, black=black)


def languages() -> list[str]:
    return list(Listing.objects.order_by("language").values_list("language", flat=True).distinct())
