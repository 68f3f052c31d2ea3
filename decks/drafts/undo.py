"""Undoing an action that went through `undoable_edits.apply`, except on the cards that have been edited since."""

from collections.abc import Collection
from copy import copy
from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts.models import User
from decks import access
from decks.core import working_copy
from decks.drafts import authoring, undoable_edits
from decks.drafts.undoable_edits import CardChanges
from decks.errors import Refused
from decks.models import Card
from decks.models.columns import CARD_COLUMNS
from decks.models.undo import UndoRecord


@dataclass(frozen=True, slots=True)
class UndoResult:
    undone: int
    left: int  # cards that have since been edited, hidden or deleted for good


def records(user: User, token: str) -> QuerySet[UndoRecord]:
    """The records of one of the user's actions, in the decks that they may still edit, newest first."""
    return UndoRecord.objects.filter(deck__in=access.authored_decks(user), user=user, token=token).order_by("-pk")


def undo(*, user: User, token: str, adult: bool) -> UndoResult:
    """Reverse an action, one deck at a time. Moved cards return to their deck before they leave the other."""
    found = list(records(user, token))
    if not found or len(found) < UndoRecord.objects.filter(user=user, token=token).count():
        raise Refused(_("That has already been undone, or is too old to undo."))
    first, *others = found
    result = undo_record(first, adult)
    for record in others:
        returned = set(Card.objects.filter(deck=first.deck).kept().values_list("standard_key", "extended_key"))
        copies = undo_record(record, adult, returned if result.left else None)
        result = UndoResult(result.undone + copies.undone, max(result.left, copies.left))
    records(user, token).delete()
    return result


def undo_record(record: UndoRecord, adult: bool, returned: Collection[tuple[str, str]] | None = None) -> UndoResult:
    """With `returned`, an added card is deleted only if its keys are among those, so that its last copy stays."""
    deck, left = record.deck, 0

    def plan() -> CardChanges:
        nonlocal left
        named = working_copy.current_rows(deck).filter(uid__in=[*record.written, *record.deleted])
        written, deleted, already = [], [], 0
        for row in access.with_taken_down(named, adult=adult):
            if row.uid not in record.written:
                already += not row.deleted_at
                if row.deleted_at == record.made_at:
                    written.append(row.as_card())
                continue
            before, after = record.written[row.uid]
            names = sorted(CARD_COLUMNS if before is None else before)
            if row.deleted_at or undoable_edits.digest(getattr(row, name) for name in names) != after:
                continue
            if before is None:
                if returned is None or (row.standard_key, row.extended_key) in returned:
                    deleted.append(row.uid)
            else:
                earlier = copy(row)
                for name in names:
                    setattr(earlier, name, before[name])
                written.append(earlier.as_card())
        left = len(record.written) + len(record.deleted) - len(written) - len(deleted) - already
        return CardChanges(written, deleted)

    undone = undoable_edits.apply(deck=deck, plan=plan, size=len(record.written) + len(record.deleted))
    if record.made_deck:
        with working_copy.locked(deck):
            if not (deck.draft_cards or deck.latest_id or deck.coauthors.exists()):
                authoring.bin_deck(deck=deck)
    return UndoResult(undone, left)
