"""Writing many rows without holding the database.

On SQLite every write holds up every game. So a large write goes in batches, under a name that no reader looks for, and
one short commit then points the deck at it. For a working copy that name is its generation: when staging began.
"""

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


@contextmanager
def locked(deck: Deck) -> Iterator[None]:
    """A transaction in which nobody else changes the deck, with `deck` brought up to date."""
    with transaction.atomic():
        try:
            deck.refresh_from_db(from_queryset=Deck.objects.select_for_update(no_key=True))
        except Deck.DoesNotExist:
            raise Refused(_("This deck has been deleted.")) from None
        yield


def record_edit(
    deck: Deck, *, cards: int = 0, size: int = 0, deleted: int = 0, wordings: int = 0, **columns: Any
) -> None:
    """Under the lock: the working copy changes, and grows by so many cards and bytes. Refuses past a limit.

    `deleted` is the bytes by which its deleted cards grow, and `wordings` those of the earlier wordings among them.
    """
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
    """Under the lock: the working copy's rows, deleted ones too, with no join."""
    return Card.objects.filter(deck=deck, generation=deck.generation)


def purge(deck: Deck, ids: Sequence[int]) -> None:
    """Remove deleted cards for good, but for any that have been brought back since."""
    for batch in batch_writes.with_pauses(batch_writes.batches(ids)):
        with locked(deck):
            rows = current_rows(deck).filter(pk__in=batch, deleted_at__isnull=False)
            deck.deleted_bytes -= sum(rows.values_list("size", flat=True))
            deck.save(update_fields=["deleted_bytes"])
            rows.delete()


def purge_surplus(deck: Deck) -> None:
    """Remove the oldest deleted cards past the 10,000 that a deck keeps."""
    purge(deck, list(Card.objects.filter(deck=deck).deleted().values_list("pk", flat=True)[pack.MAX_CARDS :]))


def new_row(deck: Deck, card: pack.Card, position: float) -> Card:
    return Card(deck=deck, generation=deck.generation, position=position, size=card.size, **card_columns(card))


def upsert(rows: Sequence[Card]) -> None:
    """Under the lock: write rows from `new_row`, over any that have their ids."""
    columns = [*(name for name in CARD_COLUMNS if name != "uid"), "position", "size", "deleted_at", "wording_of"]
    unique = ["deck", "generation", "uid"]
    Card.objects.bulk_create(rows, update_conflicts=True, unique_fields=unique, update_fields=columns)


def next_position(deck: Deck) -> float:
    """The position after the last card."""
    last = current_rows(deck).order_by("-position").values_list("position", flat=True).first()
    return 0 if last is None else last + 1


@contextmanager
def staged_generation(deck: Deck, rows: Sequence[Card]) -> Iterator[int]:
    """Write a new generation for the block to make current. Whichever generation loses is then removed."""
    loser = generation = time.time_ns()
    previous = deck.generation
    try:
        for batch in batch_writes.with_pauses(batch_writes.batches(rows)):
            for row in batch:
                row.pk, row.generation = None, generation
            Card.objects.bulk_create(batch)
        yield generation
        loser = previous
    finally:
        batch_writes.delete_in_batches(Card.objects.filter(deck=deck, generation=loser))


def discard_version(version: Version) -> None:
    """Remove a version that never got its number, and the wordings that only it had."""
    deck = version.deck
    batch_writes.delete_in_batches(VersionCard.objects.filter(version=version, version__number=None))
    Version.objects.filter(pk=version.pk, number=None).delete()
    unused = FrozenCard.objects.filter(deck=deck, places=None)
    for ids in batch_writes.batches(list(unused.values_list("pk", flat=True))):
        with locked(deck):
            if deck.versions.filter(number=None).exists():  # it may be about to use them
                return
            unused.filter(pk__in=ids).delete()


def delete_abandoned(before: datetime) -> None:
    """Remove what a process that died was staging."""
    for version in Version.objects.filter(number=None, published_at__lt=before).select_related("deck"):
        discard_version(version)
    old = Card.objects.filter(generation__lt=int(before.timestamp() * 1e9))
    batch_writes.delete_in_batches(old.exclude(generation=F("deck__generation")))
