"""Changing any number of a working copy's cards, all or nothing.

A few are written in one transaction. For more, that would hold up games on SQLite, so the whole working copy is staged
as a new generation.
"""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass

from decks import pack
from decks.core import batch_writes, working_copy
from decks.drafts import authoring, black_marks
from decks.errors import Stale
from decks.models import Card, Deck


@dataclass(frozen=True, slots=True)
class Changes:
    count: int  # how many cards the author is told of
    write: Sequence[Card] = ()  # changed or new rows, deleted ones too, matched by `uid`; each has its true `size`
    purge: Collection[str] = ()  # the ids of rows to delete permanently
    finish: Callable[[], None] = lambda: None  # other writes for the same commit, if any row changes


def apply(deck: Deck, plan: Callable[[], Changes], *, size: int) -> int:
    """Make all the changes that `plan` returns, or none, and return their count. `size` is how many cards are selected.

    `plan` reads cards and changes none. It is called again if somebody saves meanwhile, and if they keep doing so this
    raises `Stale`. The deck's totals, limits and black marks are seen to here.
    """
    if size <= batch_writes.BATCH_SIZE:
        return apply_in_place(deck, plan)
    for _attempt in range(working_copy.MAX_ATTEMPTS - 1):
        with suppress(Stale):
            return apply_staged(deck, plan)
    return apply_staged(deck, plan)


def apply_in_place(deck: Deck, plan: Callable[[], Changes]) -> int:
    with working_copy.locked(deck):
        changes = plan()
        if changes.write or changes.purge:
            rows = working_copy.current_rows(deck)
            record(deck, list(rows.filter(uid__in=touched_ids(changes))), changes.write)
            rows.filter(uid__in=changes.purge).delete()
            for row in changes.write:
                row.pk = None
            authoring.save_rows(deck, changes.write)
            changes.finish()
    return changes.count


def apply_staged(deck: Deck, plan: Callable[[], Changes]) -> int:
    with working_copy.locked(deck):
        started = (deck.revision, deck.generation, deck.deleted_bytes)
    changes = plan()
    if not (touched := touched_ids(changes)):
        return changes.count
    old = list(working_copy.current_rows(deck).order_by("position", "id"))
    rows = {row.uid: row for row in old} | {row.uid: row for row in changes.write}
    for uid in changes.purge:
        rows.pop(uid, None)
    with working_copy.staged_generation(deck, list(rows.values())) as generation, working_copy.locked(deck):
        if (deck.revision, deck.generation, deck.deleted_bytes) != started:
            raise Stale
        record(deck, [row for row in old if row.uid in touched], changes.write)
        deck.generation = generation
        deck.save(update_fields=["generation"])
        black_marks.add(deck)
        changes.finish()
    return changes.count


def touched_ids(changes: Changes) -> set[str]:
    return {row.uid for row in changes.write} | set(changes.purge)


def record(deck: Deck, before: Sequence[Card], after: Sequence[Card]) -> None:
    """Update the deck's totals for these rows replacing those. A change to deleted cards alone is no new revision."""
    kept_before, kept_after = ([row for row in rows if not row.deleted_at] for rows in (before, after))
    size = total_size(kept_after) - total_size(kept_before)
    deleted = total_size(after) - total_size(before) - size
    if kept_before or kept_after:
        known = {row.uid for row in before}
        wordings = total_size([row for row in after if row.wording_of and row.uid not in known])
        cards = len(kept_after) - len(kept_before)
        working_copy.record_edit(deck, cards=cards, size=size, deleted=deleted, wordings=wordings)
    else:
        deck.deleted_bytes += deleted
        deck.save(update_fields=["deleted_bytes"])


def total_size(rows: Sequence[Card]) -> int:
    return sum(row.size for row in rows)


def rewritten(deck: Deck, row: Card, card: pack.Card) -> Card:
    """Return a row for `Changes.write` that holds this card, in the place of `row`."""
    return working_copy.new_row(deck, card, row.position)
