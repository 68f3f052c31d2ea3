"""How many ordinary and black cards a version or a working copy has."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from django.core.cache import cache
from django.db.models import Count, Q

from decks import access
from decks.caching.results import cached
from decks.models import Card, Deck, FrozenCard, Version


class CardCounts(NamedTuple):
    cards: int  # those that are not black
    black: int


@cached
def for_version(version: Version) -> CardCounts:
    # Counting reads every card, so the result is also kept across writes that leave this version alone.
    key = f"counts:{access.version_cache_key(version)}"
    found: CardCounts | None = cache.get(key)
    if found is None:
        found = count_version(version)
        cache.set(key, found, 3600)
    return found


def count_version(version: Version) -> CardCounts:
    cards = access.version_cards(version, adult=True).order_by()
    found = cards.aggregate(total=Count("pk"), black_count=Count("pk", filter=Q(black=True)))
    return CardCounts(found["total"] - found["black_count"], found["black_count"])


def for_versions(versions: Iterable[Version]) -> dict[int, CardCounts]:
    """Return the counts by version id, in one query."""
    ids = [version.pk for version in versions]
    cards = access.filter_visible(FrozenCard.objects.filter(places__version__in=ids), adult=True)
    return count_by_group(ids, cards.values_list("places__version"))


def for_drafts(decks: Iterable[Deck]) -> dict[int, CardCounts]:
    ids = [deck.pk for deck in decks]
    return count_by_group(
        ids, access.filter_adult(Card.objects.filter(deck__in=ids).kept(), adult=True).values_list("deck")
    )


def count_by_group(ids: list[int], groups: Any) -> dict[int, CardCounts]:
    rows = groups.order_by().annotate(total=Count("pk"), black_count=Count("pk", filter=Q(black=True)))
    return dict.fromkeys(ids, CardCounts(0, 0)) | {pk: CardCounts(total - black, black) for pk, total, black in rows}
