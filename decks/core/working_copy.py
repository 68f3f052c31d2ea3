"""Locking a deck, and writing its working copy's rows.

On SQLite every write blocks every game, so a large write is staged. Its rows are inserted in batches under a new
generation number (the time at which staging began), which readers ignore. One short commit then makes that the deck's
current generation.
"""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from decks import pack
from decks.core import batch_writes, quotas
from decks.errors import Refused
from decks.models import Card, Deck, FrozenCard, Version, VersionCard
from decks.models.columns import CARD_COLUMNS, card_columns

MAX_ATTEMPTS = 3
VERSIONS_PER_BATCH = 10


class HeldLocks(threading.local):
    """The decks that `locked` holds in this thread, and so on this thread's database connection."""

    deck_ids: frozenset[int] = frozenset()


held_locks = HeldLocks()


@contextmanager
def locked(deck: Deck) -> Iterator[None]:
    """Open a transaction, lock the deck's row, and refresh `deck` from the database. Calls may be nested."""
    with transaction.atomic():
        try:
            deck.refresh_from_db(from_queryset=Deck.objects.select_for_update(no_key=True))
        except Deck.DoesNotExist:
            raise Refused(_("This deck has been deleted.")) from None
        outer = held_locks.deck_ids
        held_locks.deck_ids = outer | {deck.pk}
        try:
            yield
        finally:
            held_locks.deck_ids = outer


def assert_locked(deck: Deck) -> None:
    """Raise `AssertionError` unless called inside `locked(deck)`."""
    if deck.pk not in held_locks.deck_ids:
        raise AssertionError(f"Deck {deck.pk} is not locked. Use `with working_copy.locked(deck)`.")


def record_edit(
    deck: Deck, *, cards: int = 0, size: int = 0, deleted: int = 0, wordings: int = 0, **columns: Any
) -> None:
    """Start a new revision of the working copy, save `columns`, and update its totals. Raise if it passes a limit.

    The working copy grows by `cards` cards and `size` bytes. Its deleted cards grow by `deleted` bytes, of which
    `wordings` are earlier wordings.
    """
    assert_locked(deck)
    pack.check_deck_size(deck.draft_cards + cards, deck.draft_bytes + size)
    quotas.check_storage(deck.owner, size + deleted, wordings=wordings)
    columns |= {
        "draft_cards": deck.draft_cards + cards,
        "draft_bytes": deck.draft_bytes + size,
        "deleted_bytes": deck.deleted_bytes + deleted,
        "revision": deck.revision + 1,
        "edited_at": timezone.now(),
    }
    for name, value in columns.items():
        setattr(deck, name, value)
    deck.save(update_fields=columns)


def current_rows(deck: Deck) -> QuerySet[Card]:
    """Return the rows of `deck.generation`, deleted ones too. It needs no join, but trusts `deck` to be fresh."""
    return Card.objects.filter(deck=deck, generation=deck.generation)


def purge(deck: Deck, ids: Sequence[int]) -> None:
    """Delete soft-deleted cards permanently, except any that have been restored since `ids` was read."""
    for batch in batch_writes.with_pauses(batch_writes.batches(ids)):
        with locked(deck):
            rows = batch_writes.among(current_rows(deck).filter(deleted_at__isnull=False), batch)
            deck.deleted_bytes -= sum(rows.values_list("size", flat=True))
            deck.save(update_fields=["deleted_bytes"])
            rows.delete()


def purge_surplus(deck: Deck) -> None:
    """Permanently delete the oldest soft-deleted cards beyond the `MAX_CARDS` that a deck keeps."""
    purge(deck, list(Card.objects.filter(deck=deck).deleted().values_list("pk", flat=True)[pack.MAX_CARDS :]))


def new_row(deck: Deck, card: pack.Card, position: float) -> Card:
    return Card(deck=deck, generation=deck.generation, position=position, size=card.size, **card_columns(card))


def upsert(deck: Deck, rows: Sequence[Card]) -> None:
    """Insert rows made by `new_row`, overwriting any that have the same card ids."""
    assert_locked(deck)
    columns = [*(name for name in CARD_COLUMNS if name != "uid"), "position", "size", "deleted_at", "wording_of"]
    unique = ["deck", "generation", "uid"]
    Card.objects.bulk_create(rows, update_conflicts=True, unique_fields=unique, update_fields=columns)


def next_position(deck: Deck) -> float:
    """Return the position after the last card."""
    assert_locked(deck)
    last = current_rows(deck).order_by("-position").values_list("position", flat=True).first()
    return 0 if last is None else last + 1


@contextmanager
def staged_generation(deck: Deck, rows: Sequence[Card]) -> Iterator[int]:
    """Insert the rows as a new generation, and yield its number for the block to make current.

    Afterwards the previous generation is deleted or, if the block raised, the new one.
    """
    obsolete = generation = time.time_ns()
    previous = deck.generation
    try:
        for batch in batch_writes.with_pauses(batch_writes.batches(rows)):
            for row in batch:
                row.pk, row.generation = None, generation
            Card.objects.bulk_create(batch)
        yield generation
        obsolete = previous
    finally:
        batch_writes.delete_in_batches(Card.objects.filter(deck=deck, generation=obsolete))


def empty_versions(deck: Deck) -> None:
    """Delete the rows that put cards in the versions of a deck that is being destroyed.

    They are indexed by version and by card. So a batch takes a few cards of a few versions, and touches few pages of
    either index.
    """
    rows = VersionCard.objects.filter(version__deck=deck)
    batch_writes.delete_in_batches(rows.order_by(F("version__number") / VERSIONS_PER_BATCH, "card"))


def discard_version(version: Version) -> None:
    """Delete a version whose publication did not finish, and the frozen cards that no other version uses."""
    deck = version.deck
    batch_writes.delete_in_batches(VersionCard.objects.filter(version=version, version__number=None))
    Version.objects.filter(pk=version.pk, number=None).delete()
    unused = FrozenCard.objects.filter(deck=deck, places=None)
    for ids in batch_writes.batches(list(unused.values_list("pk", flat=True))):
        with locked(deck):
            if deck.versions.filter(number=None).exists():  # another publication is under way, and may use them
                return
            batch_writes.among(unused, ids).delete()


def delete_abandoned(before: datetime) -> None:
    """Delete the staged versions and generations that crashed processes left behind before this time."""
    for version in Version.objects.filter(number=None, published_at__lt=before).select_related("deck"):
        discard_version(version)
    old = Card.objects.filter(generation__lt=int(before.timestamp() * 1e9))
    batch_writes.delete_in_batches(old.exclude(generation=F("deck__generation")))
