"""A translation's working copy beside its original: the state of each card, and saving what the translator types."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from django.utils.translation import gettext as _

from accounts.models import User
from decks import access, pack
from decks.cards import cells
from decks.collaboration import translating
from decks.core import translated_cards, working_copy
from decks.drafts import card_edits
from decks.drafts.card_edits import Edit, EditResult
from decks.errors import HiddenCard, Refused
from decks.library import listing
from decks.models import Card, Deck, Version
from decks.models.translations import TranslatedCard

# An edit has this beside its cells: the digest of the original's wording that the translator was looking at.
SEEN_ORIGINAL = "original"


class State(StrEnum):
    MISSING = "missing"
    CHANGED = "changed"  # the original has, since it was translated
    UNFINISHED = "unfinished"  # its sides or choices are not as many as the original's
    REMOVED = "removed"  # from the original
    CURRENT = "current"


@dataclass(frozen=True, slots=True)
class Pair:
    uid: str
    original: pack.Card | None
    card: pack.Card | None
    record: TranslatedCard | None

    @property
    def state(self) -> State:
        if self.card is None:
            return State.MISSING
        if self.original is None:
            return State.REMOVED
        if translated_cards.is_current(self.card, self.original, self.record):
            # A card stays black after its original stops being so, until its translator has looked at it.
            return State.CHANGED if self.record and self.record.black and not self.original.adult else State.CURRENT
        if translated_cards.was_written_for(self.card, self.original, self.record):
            return State.UNFINISHED
        return State.CHANGED


@dataclass(frozen=True, slots=True)
class Source:
    original: Deck
    details: Deck | Version


def source_for(deck: Deck, user: User) -> Source:
    """Return the original as this author of its translation sees it. Raise `Refused` if they cannot work from it."""
    if not (original := access.original_of(user, deck)):
        raise Refused(_("This deck has no original that you can see. It may be deleted, or not shared with you."))
    details = access.shown_version(user, original) or original
    translating.check_may_translate(user, details)
    if details.kind != deck.kind:
        raise Refused(_("The original and this deck are for different games. Change the game in Details to go on."))
    return Source(original, details)


def pairs(deck: Deck, source: Source, user: User, *, adult: bool, uids: Sequence[str] | None = None) -> dict[str, Pair]:
    """Return each card of the original with its translation, and then the translations of cards that it has lost."""
    originals = translated_cards.original_cards(user, source.original, adult=adult, uids=uids)
    rows, records = access.playtest_cards(deck, adult=adult), TranslatedCard.objects.filter(deck=deck)
    stored = working_copy.current_rows(deck).filter(deleted_at=None)
    if uids is not None:
        rows, records, stored = rows.filter(uid__in=uids), records.filter(uid__in=uids), stored.filter(uid__in=uids)
    cards, known = {row.uid: row.as_card() for row in rows}, {record.uid: record for record in records}
    hidden = set(stored.values_list("uid", flat=True)) - cards.keys()
    gone = [uid for uid in cards if uid in known and uid not in originals]
    if gone and isinstance(source.details, Version):  # a card that is only hidden has not been removed
        present = set(access.all_version_cards(source.details).values_list("uid", flat=True))
        gone = [uid for uid in gone if uid not in present]
    return {
        uid: Pair(uid, originals.get(uid), cards.get(uid), known.get(uid))
        for uid in [*originals, *gone]
        if uid not in hidden
    }


def with_ranges(edit: Edit, pair: Pair) -> Edit:
    """Return the edit with the original's ranges, where the card has none or the original's have changed."""
    if not pair.original:
        return edit
    stored = cells.from_card(pair.card) if pair.card else cells.BLANK_CELLS
    theirs, now, was = cells.from_card(pair.original), dict(edit.now), dict(edit.was)
    for side in cells.SIDES:
        name, has_text = f"{side}_extra", pack.tidy(now.get(side, stored[side]))
        if not (has_text and stored[name] and pair.record and pair.record.cells[name] == theirs[name]):
            now[name], was[name] = theirs[name] if has_text else "", [stored[name]]
    return replace(edit, now=now, was=was)


def replaced_cards(deck: Deck, edits: Sequence[Edit]) -> dict[str, Card]:
    """Return the deleted cards that have the ids of edits which were typed into empty rows."""
    uids = [edit.uid for edit in edits if not any(text for texts in edit.was.values() for text in texts)]
    return {row.uid: row for row in working_copy.current_rows(deck).filter(uid__in=uids).exclude(deleted_at=None)}


def in_place_of(edit: Edit, deleted: Card) -> Edit:
    """Have what was typed into an empty row replace both sides of the deleted card with its id."""
    stored = cells.editor_cells(deleted.as_card())
    blank = {name: "" for side in cells.SIDES for name in (side, f"{side}_extra")}
    return replace(edit, now=blank | dict(edit.now), was={name: [text] for name, text in stored.items()})


def restore_retyped(deck: Deck, results: Sequence[EditResult], *, adult: bool) -> None:
    """Bring back deleted cards that were typed again word for word. One that cannot come back gets an error."""
    if not results:
        return
    rows = working_copy.current_rows(deck).filter(uid__in=[result.uid for result in results])
    is_down = dict(access.with_taken_down(rows, adult=adult).values_list(*["uid", "down"]))
    for result in results:
        if result.uid not in is_down:
            result.error = HiddenCard()
        elif is_down[result.uid]:
            result.error = Refused(_("This wording is taken down. Write another."), field="standard")
    allowed = [result for result in results if result.saved]
    try:
        card_edits.undelete(deck=deck, uids=[result.uid for result in allowed], adult=adult)
    except (pack.PackError, Refused) as error:
        for result in allowed:
            result.error = error


def save(*, deck: Deck, edits: Sequence[Edit], by: User, adult: bool) -> list[tuple[EditResult, Pair | None]]:
    """Save edits as `card_edits.save` does, and record which wording of the original each card translates.

    An edit with no cell but `SEEN_ORIGINAL` says that the translation is still right.
    """
    source, uids = source_for(deck, by), [edit.uid for edit in edits]
    with working_copy.locked(deck):
        translating.accept_terms(deck, source.details, by)
        before = pairs(deck, source, by, adult=adult, uids=uids)
        seen = {edit.uid: edit.now.get(SEEN_ORIGINAL, "") for edit in edits}
        typed = [
            replace(edit, now={name: text for name, text in edit.now.items() if name != SEEN_ORIGINAL})
            for edit in edits
            if edit.uid in before
        ]
        # Text that was typed into an empty row and then wiped makes no card.
        typed = [edit for edit in typed if before[edit.uid].card or pack.tidy("".join(edit.now.values()))]
        if deck.deck_kind.extra.field == "range":
            typed = [with_ranges(edit, before[edit.uid]) for edit in typed]
        deleted = replaced_cards(deck, typed)
        typed = [in_place_of(edit, deleted[edit.uid]) if edit.uid in deleted else edit for edit in typed]
        results = {result.uid: result for result in card_edits.save(deck=deck, edits=typed, adult=adult)}
        retyped = [results[uid] for uid in deleted if results[uid].saved and not results[uid].revived]
        restore_retyped(deck, retyped, adult=adult)
        saved = [before[uid] for uid, result in results.items() if result.saved]
        record_saved(deck, source, saved, seen)
        after = pairs(deck, source, by, adult=adult, uids=uids)
    lost = Refused(_("The original no longer has this card, or it is hidden from you."), field="standard")
    return [
        (results.get(uid) or EditResult(uid, error=None if uid in before else lost), after.get(uid)) for uid in uids
    ]


def record_saved(deck: Deck, source: Source, saved: Sequence[Pair], seen: Mapping[str, str]) -> None:
    """Record the originals of cards that have just been saved, and give new ones their originals' places."""
    originals = {pair.uid: pair.original for pair in saved if pair.original}
    rows = working_copy.current_rows(deck).filter(uid__in=originals, deleted_at=None)
    written = [(row.as_card(), originals[row.uid]) for row in rows]
    ordinary = access.playtest_cards(deck).filter(uid__in=originals).values_list("uid")
    ordinary_before = set(ordinary.all())
    translated_cards.record_unchecked(deck, list(originals.values()))
    stale = {card.id: card for card, original in written if seen[card.id] != translated_cards.wording(original)}
    translated_cards.record(deck, [(card, original) for card, original in written if card.id not in stale])
    had = {(pair.uid, key) for pair in saved if pair.card for key in pair.card.keys}
    translated_cards.tie_to_seen(deck, source.original, stale, seen, had)
    if set(ordinary.all()) != ordinary_before:
        listing.refresh(deck)
    if isinstance(source.details, Version):
        new = access.all_version_cards(source.details).filter(uid__in=[pair.uid for pair in saved if not pair.card])
        for uid, position in new.values_list(*["uid", "position"]):
            rows.filter(uid=uid).update(position=position)
