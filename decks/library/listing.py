"""Keeping the library's listings and search index in sync with their decks."""

from functools import partial

from django.db import transaction
from django.db.models import Q

from accounts import adult
from decks import access
from decks.cards import tokenizer
from decks.core import batch_writes
from decks.library import card_counts, change_feed, search_index
from decks.library.search_index import Vocabulary
from decks.models import Deck
from decks.models.library import Listing, Term

# A deck with more cards than this is indexed after the commit, in batches, since a long write blocks every game.
MAX_CARDS_INDEXED_INLINE = 300
# Multiplying ids by an odd number scatters them over `PLACES`, and gives no two the same place.
PLACES, SCATTER = 2**32, 2_654_435_761


@transaction.atomic
def refresh(deck: Deck) -> None:
    """Update the deck's listing, search index and change feed entry.

    It belongs in the transaction of any write that changes whether or how the library shows the deck.
    """
    update_listing(deck.pk)
    change_feed.record(deck)


def update_listing(deck_id: int) -> None:
    # The lock serializes refreshes of one deck, so the later one reads what the earlier one wrote.
    Deck.objects.select_for_update(no_key=True).filter(pk=deck_id).exists()
    listed = access.listed_decks().filter(pk=deck_id).select_related("approved").first()
    old = Listing.objects.filter(pk=deck_id)
    if not listed or not (version := listed.approved):
        old.delete()
        return
    stamp = access.version_cache_key(version)
    if old.filter(stamp=stamp, indexed=True, place__isnull=False).exists():
        return
    old.delete()
    size = card_counts.count_version(version)
    approvals = listed.versions.filter(approved_at__isnull=False).order_by("approved_at")
    listing = Listing.objects.create(
        deck=listed,
        stamp=stamp,
        language=tokenizer.base_language(version.language),
        listed_at=approvals.values_list("approved_at", flat=True).first() or version.published_at,
        cards=size.cards,
        black=size.black,
        cover=access.version_cards(version).values_list("pk", flat=True).first(),
        with_black=adult.is_enabled(),
        place=deck_id * SCATTER % PLACES,
    )
    if sum(size) <= MAX_CARDS_INDEXED_INLINE:
        search_index.write_index(listing, version)
    else:
        Term.objects.bulk_create(Vocabulary.of_details(version).rows(listing))
        transaction.on_commit(partial(search_index.write_index, listing, version), robust=True)


def refresh_stale(limit: int | None = None) -> None:
    """Refresh listings that are out of date, or only the first `limit` of them.

    A crash may have left one unfinished, an earlier release may have indexed it, or the site may have had black cards
    off at the time.
    """
    stale = Q(listing=None) | Q(listing__indexed=False) | Q(listing__place=None)
    if adult.is_enabled():
        stale |= Q(listing__with_black=False)
    for deck in batch_writes.with_pauses(access.listed_decks().filter(stale).only("pk")[:limit]):
        refresh(deck)
