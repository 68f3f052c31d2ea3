"""Writing and deleting cards in one commit, with a record by which `undo.py` reverses it."""

import hashlib
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Max, QuerySet
from django.utils import timezone

from accounts.models import User
from decks import pack
from decks.core import working_copy
from decks.drafts import authoring, bulk_edits, overwritten_text
from decks.errors import Stale
from decks.models import Card, Deck
from decks.models.columns import CARD_COLUMNS, card_columns
from decks.models.undo import UndoRecord

MAX_UNDO_RECORDS = 10  # for each deck


@dataclass(frozen=True, slots=True)
class CardChanges:
    """Cards to write, and the ids of others to soft-delete.

    A written card takes the place of the one with its id, even a deleted one, or else goes at the end.
    """

    written: Sequence[pack.Card] = ()
    deleted: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class Undoable:
    """Who may undo an action, and the token by which they name it."""

    user: User
    token: str
    made_deck: bool = False


def apply(
    *,
    deck: Deck,
    plan: Callable[[], CardChanges],
    size: int,
    undoable: Undoable | None = None,
    columns: authoring.ColumnUpdates = lambda deck: {},
) -> int:
    """Make all of the changes that `plan` returns, or none, and return how many cards changed.

    `plan` and `size` are as in `bulk_edits.apply`. `columns` returns other changes to the deck for the same commit.
    """

    def plan_rows() -> bulk_edits.Changes:
        changes, now = plan(), timezone.now()
        uids = [*(card.id for card in changes.written), *changes.deleted]
        old = {row.uid: row for row in working_copy.current_rows(deck).filter(uid__in=uids)}
        if not old.keys() >= set(changes.deleted):
            raise Stale
        losing_text = overwritten_text.overwritten_rows(deck, old.values(), changes.written)
        wordings = overwritten_text.earlier_wordings(deck, losing_text, changes.written)
        record = undoable and undo_record(deck, changes, old, undoable, now)

        def finish() -> None:
            updates = columns(deck)
            for name, value in updates.items():
                setattr(deck, name, value)
            deck.save(update_fields=updates)
            if record:
                record.save()
                forget_actions(deck.undo_records.order_by("-pk")[MAX_UNDO_RECORDS:])

        return bulk_edits.Changes(len(uids), changed_rows(deck, changes, old, now) + wordings, finish=finish)

    count = bulk_edits.apply(deck, plan_rows, size=size)
    working_copy.purge_surplus(deck)
    return count


def forget_actions(records: QuerySet[UndoRecord]) -> None:
    """Delete these records and their actions' others. Undoing half of a move would leave its cards in neither deck."""
    if tokens := list(records.values_list("token", flat=True)):
        UndoRecord.objects.filter(token__in=tokens).delete()


def changed_rows(deck: Deck, changes: CardChanges, old: Mapping[str, Card], now: datetime) -> list[Card]:
    rows, end = [], (working_copy.current_rows(deck).aggregate(last=Max("position"))["last"] or 0) + 1
    for at, card in enumerate(changes.written):
        card.check_kind(pack.Kind(deck.kind))
        rows.append(working_copy.new_row(deck, card, old[card.id].position if card.id in old else end + at))
    for uid in changes.deleted:
        rows.append(working_copy.new_row(deck, old[uid].as_card(), old[uid].position))
        rows[-1].deleted_at = now
    return rows


def digest(values: Iterable[object]) -> str:
    return hashlib.blake2b(json.dumps(list(values)).encode(), digest_size=8).hexdigest()


def undo_record(deck: Deck, changes: CardChanges, old: Mapping[str, Card], by: Undoable, now: datetime) -> UndoRecord:
    written = {}
    for card in changes.written:
        new, row = card_columns(card), old.get(card.id)
        before = columns_replaced(row, new) if row and not row.deleted_at else None
        written[card.id] = [before, digest(new[name] for name in sorted(CARD_COLUMNS if before is None else before))]
    return UndoRecord(
        deck=deck,
        user=by.user,
        token=by.token,
        made_deck=by.made_deck,
        made_at=now,
        written=written,
        deleted=list(changes.deleted),
    )


def columns_replaced(row: Card, new: Mapping[str, Any]) -> dict[str, Any]:
    """The row's values that differ from `new`. A side's columns go together, so that an undo never mixes two sides."""
    parts = {name.partition("_")[0] for name, value in new.items() if getattr(row, name) != value}
    return {name: getattr(row, name) for name in new if name.partition("_")[0] in parts}
