"""Released functions that Parlour itself has no use for."""

from collections.abc import Callable, Collection, Sequence

from django.db.models import Count, QuerySet, Sum

from decks import pack
from decks.core import batch_writes, working_copy
from decks.models import Card, Deck


def set_aside(deck: Deck, coming: Sequence[pack.Card]) -> int:
    """The revision to pass to `replace_draft`, which itself keeps the wordings that `coming` overwrites."""
    with working_copy.locked(deck):
        return deck.revision


def count_and_size(rows: QuerySet[Card]) -> tuple[int, int]:
    found = rows.aggregate(count=Count("pk"), bytes=Sum("size"))
    return found["count"], found["bytes"] or 0


def change_in_batches(deck: Deck, uids: Collection[str], change: Callable[[Sequence[str]], int]) -> int:
    """Call `change` on each batch of ids with the deck locked, and return how many cards changed.

    Each batch commits by itself. `decks.drafts.bulk_edits.apply` is all or nothing.
    """
    count = 0
    for batch in batch_writes.with_pauses(batch_writes.batches(list(dict.fromkeys(uids)))):
        with working_copy.locked(deck):
            count += change(batch)
    return count
