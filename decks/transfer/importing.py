"""Importing a file: reading it, planning what happens to each card, and creating or updating a deck."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from django.db import transaction
from django.utils.translation import gettext

from accounts import adult as adults
from accounts.models import User
from decks import access, publishing
from decks.cards import merging
from decks.core import connections, licensing, subprocesses
from decks.drafts import authoring
from decks.formats.import_result import Adjustments, ImportResult
from decks.formats.reading import NO_ADJUSTMENTS, read
from decks.formats.rows import MAX_FILE_BYTES, CardPart, ImportNotice, Location, file_too_big_error
from decks.models import Deck, Visibility
from decks.pack import Card, Kind, Pack, fold
from decks.transfer import download_records, reimport
from decks.transfer.exporting import SideChoice


def read_upload(
    data: bytes, *, name: str = "", kind: Kind | None = None, adjustments: Adjustments = NO_ADJUSTMENTS
) -> ImportResult:
    """Reads an untrusted file in a subprocess. Raises `PackError` if none of it can be read."""
    if len(data) > MAX_FILE_BYTES:
        raise file_too_big_error()
    connections.release()
    return subprocesses.run(read, data, name=name, kind=kind, adjustments=adjustments)


def translate_notice(note: ImportNotice) -> str:
    """The notice's text, in the active language."""
    return gettext(note.message) % note.params


def create_and_publish(*, owner: User, pack: Pack, visibility: Visibility, note: str = "", **columns: Any) -> Deck:
    """Creates a deck and publishes its first version. After a failure or a crash, the owner has no new deck."""
    with staged_deck(owner=owner, pack=pack, note=note, **columns) as deck, transaction.atomic():
        authoring.reveal_deck(deck=deck, owner=owner, pack=pack)
        access.check_active(deck)
        publishing.set_visibility(deck=deck, by=owner, visibility=visibility)
    deck.refresh_from_db()
    return deck


@contextmanager
def staged_deck(*, owner: User, pack: Pack, note: str = "", **columns: Any) -> Iterator[Deck]:
    """Yields a published deck that nobody can see, for the block to reveal. If the block fails, the deck is deleted."""
    authors = list(dict.fromkeys([owner.username, *pack.authors]))[: licensing.MAX_CREDITS + 1]
    deck = authoring.stage_deck(owner=owner, pack=pack)
    try:
        Deck.objects.filter(pk=deck.pk).update(credits=authors, **columns)  # the version names these authors
        publishing.publish(deck=deck, by=owner, note=note)
        yield deck
    except BaseException:
        authoring.destroy_deck(deck=deck)
        raise


class ImportAction(StrEnum):
    NEW = "new"
    CHANGED = "changed"
    SAME = "same"  # the file has no edit to this card
    REPEAT = "repeat"  # the deck has its wording under another id
    HIDDEN = "hidden"  # it would change a black card that this person cannot see
    DELETED = "deleted"  # the deck's card was deleted after the download, and the file has no edit to it


@dataclass(frozen=True, slots=True)
class ImportStep:
    """What importing does with one card of the file."""

    card: Card  # as it would be stored
    place: Location
    fate: ImportAction = ImportAction.NEW
    before: Card | None = None
    sent: Card | None = None  # as the file has it, for a card whose id the deck knows
    outdated: bool = False  # the deck has an edit, made after the download, that the file lacks
    conflict: bool = False  # the file's edit replaces one made in the deck after the download


class ImportPlanner:
    """Compares a file's cards with a deck's working copy, and with the person's last download of it."""

    def __init__(self, reading: ImportResult, deck: Deck, by: User, *, revert: bool) -> None:
        self.reading, self.revert = reading, revert
        self.sees_black = adults.account_sees_black(by)
        self.stored = {card.id: card for card in authoring.draft_as_pack(deck).cards}
        self.black = authoring.black_card_ids(deck)
        deleted = access.filter_adult(deck.cards.deleted(), adult=self.sees_black)
        self.deleted = {row.uid: row.as_card() for row in deleted if row.uid in reading.identified}
        self.downloaded = {
            uid: merging.Checksum(*parts) for uid, parts in download_records.last_download(deck, by).cards.items()
        }
        self.backs_only = CardPart.STANDARD not in reading.parts
        matched = -1 if self.backs_only else 0
        self.by_text = {fold(card.sides[matched].text): card for card in reversed(self.stored.values())}

    def step(self, card: Card, place: Location) -> ImportStep:
        if card.id in self.stored:
            step = self.plan_existing(card, place)
        elif card.id in self.reading.identified:
            return self.plan_unknown_id(card, place)
        else:
            step = self.plan_without_id(card, place)
        if step.before and step.before.id in self.black and not self.sees_black and step.fate != ImportAction.REPEAT:
            fate = ImportAction.SAME if step.fate == ImportAction.SAME and card.adult else ImportAction.HIDDEN
            return ImportStep(replace(card, adult=True), place, fate, step.before)
        return step

    def plan_existing(self, card: Card, place: Location) -> ImportStep:
        stored = self.stored[card.id]
        sent = self.reading.updated(stored, card)
        if stored.id in self.black and sent.adult and sent.sides == stored.sides:
            sent = stored  # exports mark cards that a moderator made black, which must not become permanent
        merged, conflict = sent, False
        if downloaded := self.downloaded.get(card.id):
            merged = merging.merge_card(base=downloaded, stored=stored, sent=sent)
            conflict = merging.has_conflict(base=downloaded, stored=stored, sent=sent)
        result = sent if self.revert else merged
        fate = ImportAction.SAME if result == stored else ImportAction.CHANGED
        return ImportStep(result, place, fate, stored, sent, outdated=merged != sent, conflict=conflict)

    def plan_unknown_id(self, card: Card, place: Location) -> ImportStep:
        """Plans a card whose id the working copy lacks. If it is a deleted card, it keeps the parts not in the file."""
        same_text = self.by_text.get(fold(card.standard.text))
        if deleted := self.deleted.get(card.id):
            card = self.reading.updated(deleted, card)
        outdated = self.downloaded.get(card.id) == merging.checksum(card)
        fate = ImportAction.DELETED if outdated and not self.revert else ImportAction.NEW
        return ImportStep(card, place, fate, same_text, card, outdated=outdated)

    def plan_without_id(self, card: Card, place: Location) -> ImportStep:
        """Plans a card without an id, matched by its question.

        It may extend or change the match, but clears nothing.
        """
        same_text = self.by_text.get(fold(card.standard.text))
        if same_text is None:
            return ImportStep(card, place)
        updated = replace(same_text, adult=card.adult or same_text.adult)
        if not self.backs_only:
            same_question = replace(card, standard=replace(card.standard, text=same_text.standard.text))
            updated = replace(self.reading, parts=frozenset({CardPart.STANDARD})).updated(same_text, same_question)
        if updated == same_text or same_text.id in self.reading.identified:
            return ImportStep(replace(card, adult=card.adult or same_text.adult), place, ImportAction.REPEAT, same_text)
        return ImportStep(updated, place, ImportAction.CHANGED, same_text)


def plan(
    *, reading: ImportResult, deck: Deck | None, by: User, side: SideChoice | None = None, revert: bool = False
) -> list[ImportStep]:
    """What importing would do with each of the file's cards.

    `side` is the one that a one-sided file holds, which is otherwise detected. With `revert`, the file also
    replaces the edits that were made in the deck after the person's last download.
    """
    if deck is None:
        return list(map(ImportStep, reading.pack.cards, reading.places))
    reading = reimport.restrict_to_side(reading, side or reimport.detect_side(reading, deck, by))
    return list(map(ImportPlanner(reading, deck, by, revert=revert).step, reading.pack.cards, reading.places))


def removed_rows(*, reading: ImportResult, deck: Deck, steps: Sequence[ImportStep], by: User) -> list[Card]:
    """The deck's cards that were in the person's last download, and whose rows this file no longer has."""
    downloaded = download_records.last_download(deck, by).cards.keys()
    if downloaded.isdisjoint(reading.identified) or CardPart.STANDARD not in reading.parts:
        return []
    present = {step.before.id for step in steps if step.before}
    present |= {row.fields.get("id", "").strip() for row in reading.bad_rows}
    rows = access.working_cards(deck, adult=adults.account_sees_black(by))
    return [row.as_card() for row in rows if row.uid in downloaded and row.uid not in present]


def merge(
    *,
    deck: Deck,
    steps: Sequence[ImportStep],
    by: User,
    delete: Collection[str] = (),
    in_commit: Callable[[int, int], None] = lambda added, updated: None,
) -> tuple[int, int]:
    """Applies a plan to the working copy, all or nothing. Returns how many cards were added and updated.

    `in_commit` is as for `authoring.merge_cards`.
    """
    cards = {step.card.id: step.card for step in steps if step.fate in (ImportAction.NEW, ImportAction.CHANGED)}
    keep_black = not adults.account_sees_black(by)

    def record(added: int, updated: int) -> None:
        download_records.record_import(deck=deck, user=by, cards=(step.sent for step in steps if step.sent))
        in_commit(added, updated)

    return authoring.merge_cards(
        deck=deck, cards=list(cards.values()), keep_black=keep_black, delete=delete, in_commit=record
    )


def fill_missing_parts(*, reading: ImportResult, deck: Deck) -> Pack:
    """A pack to replace the working copy, with the parts that it does not carry taken from the deck's cards."""
    kept = deck.as_pack()
    details = {name: getattr(kept, name) for name in ("audience", "cover") if name not in reading.details}
    if reading.is_pack and reading.parts == frozenset(CardPart) and not reading.without_adult:
        return replace(reading.pack, **details)
    stored = {card.id: card for card in authoring.draft_as_pack(deck).cards}
    cards = {
        card.id: reading.updated(stored[card.id], card) if card.id in stored else card for card in reading.pack.cards
    }
    if CardPart.STANDARD not in reading.parts:
        # An export of Extended sides has no place for the cards without one.
        cards = {uid: card for uid, card in stored.items() if uid in cards or not card.extended} | cards
    return replace(reading.pack, cards=tuple(cards.values()), **details)
