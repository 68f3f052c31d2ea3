"""Taking or skipping the changes to a deck's source, and offering a fork's own changes to it."""

from collections.abc import Collection, Sequence
from typing import Any

from django.utils.translation import gettext as _

from accounts.models import User
from decks import access
from decks.cards import merging
from decks.collaboration import suggestions
from decks.core import licensing, source_notices, translated_sides
from decks.core.source_changes import Change, Comparison, Source, key_of, record_of
from decks.drafts import undo, undoable_edits
from decks.drafts.undoable_edits import CardChanges, Undoable
from decks.errors import Refused
from decks.models import Card, Deck
from decks.models.columns import LICENSES


def check_may_take(deck: Deck, source: Source) -> None:
    if not source.may_copy:
        raise Refused(_("The source’s authors now reserve all rights, so its changes cannot be taken."))
    if source.kind != deck.kind:
        raise Refused(_("These two decks are for different games."))
    borrowed = licensing.strictest(deck.borrowed_license, source.borrowed_license)
    if deck.license not in licensing.compatible_licenses(borrowed):
        message = _("The source’s cards are under %(license)s. To take them, choose that licence under Details.")
        raise Refused(message % {"license": LICENSES[borrowed]})


def label_changes(changes: Sequence[Change]) -> list[Change]:
    """The changes to tags and sources alone, which a page shows as one."""
    return [change for change in changes if change.diff.is_only_labels and not change.conflict]


def one_sided(changes: Sequence[Change]) -> list[Change]:
    return [change for change in changes if not change.conflict]


def key_for(changes: Sequence[Change]) -> str:
    return key_of([change.diff for change in changes])


def named_changes(changes: Sequence[Change], key: str) -> list[Change]:
    """Return the changes that a key names: one card's, those to labels, all that are no conflict, or all."""
    for group in (one_sided(changes), label_changes(changes), list(changes), *([change] for change in changes)):
        if group and key_for(group) == key:
            return group
    raise Refused(_("That has been answered, or has changed since. Here is what waits now."))


def answer(*, deck: Deck, key: str, take: bool, adult: bool, undoable: Undoable) -> int:
    """Take or skip the changes that `key` names, so that they are not offered again. Return how many there were."""
    revision, view = deck.revision, Comparison(deck, undoable.user, adult=adult)
    if view.source is None:
        raise Refused(_("This deck has no source that you can see."))
    chosen = named_changes(view.changes, key)
    if take:
        write(deck, view.source, chosen, revision, undoable)
    # If the server stops here, the cards that were taken equal the source's, so they are not offered either.
    with source_notices.locked_record(deck) as record:
        earlier = {change.uid: view.base.get(change.uid) for change in chosen}
        record.last_answer = {"token": undoable.token, "user": undoable.user.pk, "took": take, "base": earlier}
        record.base |= {change.uid: change.theirs for change in chosen}
        record.answered_number = max(record.answered_number, view.version_number)
        if not take:  # a card that is merely left as it was is no change to offer back
            kept = (change.diff.old for change in one_sided(chosen))
            record.offered |= {card.id: merging.checksum(card) for card in kept if card}
    source_notices.refresh(deck)
    return len(chosen)


def write(deck: Deck, source: Source, chosen: Sequence[Change], revision: int, undoable: Undoable) -> None:
    """Apply the changes, which were worked out at this revision of the working copy, and credit their authors."""

    def columns(deck: Deck) -> dict[str, Any]:
        return {
            "borrowed_license": licensing.strictest(deck.borrowed_license, source.borrowed_license),
            "credits": licensing.merged_credits(deck, source.authors),
        }

    def plan() -> CardChanges:
        check_may_take(deck, source)
        if deck.revision != revision:
            now = {row.uid: row.as_card() for row in Card.objects.filter(deck=deck).kept()}
            if any(now.get(change.uid) != change.diff.old for change in chosen):
                raise Refused(_("That has been answered, or has changed since. Here is what waits now."))
        written = [change.diff.new for change in chosen if change.diff.new]
        return CardChanges(written, [change.uid for change in chosen if not change.diff.new])

    if source.version:
        taken = [card for change in chosen if (card := source.cards.get(change.uid))]
        translated_sides.carry(source.version.deck, taken, deck)
    undoable_edits.apply(deck=deck, plan=plan, size=len(chosen), columns=columns, undoable=undoable)


def undo_answer(*, deck: Deck, user: User, token: str, adult: bool) -> undo.UndoResult:
    """Reverse the deck's last answer, so that its changes wait again."""
    last = record_of(deck).last_answer
    if (last.get("token"), last.get("user")) != (token, user.pk):
        raise Refused(_("That has already been undone, or is too old to undo."))
    result = undo.undo(user=user, token=token, adult=adult) if last["took"] else undo.UndoResult(len(last["base"]), 0)
    with source_notices.locked_record(deck) as record:
        record.base, record.last_answer = record.base | last["base"], {}
    source_notices.refresh(deck)
    return result


def offer(*, deck: Deck, by: User, keys: Collection[str], adult: bool, note: str = "") -> int:
    """Send the fork's changes that these keys name to its source's inbox, all or none. Return how many were sent."""
    access.check_active(deck)
    view = Comparison(deck, by, adult=adult)
    if not (view.source and view.source.version):
        raise Refused(_("This deck has no source that you can see."))
    chosen, sent = [change for change in view.offers if key_of([change]) in keys], 0
    with source_notices.locked_record(deck) as record:
        for change in chosen:
            uid = change.card.id
            checksum = list(merging.checksum(view.stored[uid]))
            if record.offered.get(uid) != checksum:
                into, old = view.source.version.deck, change.old
                suggestions.suggest(deck=into, card=change.card, sender=by, note=note, rewords=old, with_labels=True)
                record.offered[uid], sent = checksum, sent + 1
    return sent
