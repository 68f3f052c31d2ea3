"""Searching one version's cards, filtering them by tag, and reading a page of them."""

from array import array
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from django.core.cache import cache

from decks import access, pack
from decks.caching.results import cached
from decks.cards import tokenizer
from decks.cards.tags import TagFilter, commonest_first
from decks.library import search, search_index
from decks.models import FrozenCard, Version

MAX_TAGS_OFFERED = 60


class TagIndex(NamedTuple):
    """A version's visible cards in order. The arrays are quick to load from the cache."""

    ids: "array[int]"
    tagged: dict[str, "array[int]"]  # for each tag, indexes into `ids`


class Selection(NamedTuple):
    ids: Sequence[int]
    tag_counts: dict[str, int]  # among the cards that have the words, commonest first


@cached
def tag_index(version: Version, *, adult: bool) -> TagIndex:
    def build() -> TagIndex:
        rows = list(access.version_cards(version, adult=adult).values_list("pk", "tags"))
        tagged: dict[str, array[int]] = defaultdict(lambda: array("H"))
        for index, (_pk, tags) in enumerate(rows):
            for tag in tags:
                tagged[tag].append(index)
        return TagIndex(array("q", [pk for pk, _tags in rows]), dict(tagged))

    found = cache.get_or_set(f"tags:{adult:d}:{access.version_cache_key(version)}", build, 3600)
    assert isinstance(found, TagIndex)
    return found


@cached
def card_texts(version: Version, *, adult: bool) -> dict[int, str]:
    cards = search_index.searchable_cards(version, adult=adult)
    return {pk: tokenizer.normalize(text) for pk, _position, _black, _tags, text in cards}


def select(version: Version, *, words: str = "", tags: TagFilter, adult: bool) -> Selection:
    """Return the ids of the visible cards that have all the words and pass the filter, in the deck's order."""
    ids, tagged = tag_index(version, adult=adult)
    counts = {tag: len(indexes) for tag, indexes in tagged.items()}
    kept: set[int] | None = None  # None: all of them
    if query := search.normalize_query(words):
        parts, texts = search.query_parts(query), card_texts(version, adult=adult)
        kept = {index for index, pk in enumerate(ids) if all(part in texts.get(pk, "") for part in parts)}
        counts = {tag: count for tag, indexes in tagged.items() if (count := len(kept.intersection(indexes)))}
    if tags.wanted:
        wanted = set[int]().union(*(tagged.get(tag, ()) for tag in tags.wanted))
        kept = wanted if kept is None else kept & wanted
    if tags.unwanted:
        kept = set(range(len(ids)) if kept is None else kept).difference(
            *(tagged.get(tag, ()) for tag in tags.unwanted)
        )
    return Selection(ids if kept is None else [ids[index] for index in sorted(kept)], commonest_first(counts))


def tag_counts(version: Version, *, adult: bool) -> dict[str, int]:
    return select(version, tags=TagFilter(), adult=adult).tag_counts


@cached
def read(ids: Sequence[int], *, adult: bool) -> tuple[pack.Card, ...]:
    rows = access.filter_visible(FrozenCard.objects.all(), adult=adult).in_bulk(list(ids))
    return access.as_cards(rows[pk] for pk in ids if pk in rows)


class TagChip(NamedTuple):
    term: str  # as a `TagFilter` reads it
    tag: str
    cards: int
    chosen: bool


def tag_chips(counts: dict[str, int], chosen: TagFilter) -> list[TagChip]:
    """Return the commonest tags, and any others that are chosen, so that they can be switched off again."""
    terms = {term.removeprefix("-"): term for term in chosen.terms}
    offered = dict.fromkeys([*list(counts)[:MAX_TAGS_OFFERED], *terms])
    return [TagChip(terms.get(tag, tag), tag, counts.get(tag, 0), tag in terms) for tag in offered]
