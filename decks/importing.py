"""Bringing a file's cards into a deck."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from django.utils.translation import gettext

from accounts import adult as adults
from accounts.models import User
from decks import apart, authoring, connections, publishing
from decks.formats.cards import FLAGS
from decks.formats.reading import AS_FOUND, read
from decks.formats.results import Adjustments, Reading
from decks.formats.source import MAX_BYTES, Note, Place, too_big
from decks.models import Deck, Visibility
from decks.pack import Card, Kind, Pack, fold


def read_upload(
    data: bytes, *, name: str = "", kind: Kind | None = None, adjustments: Adjustments = AS_FOUND
) -> Reading:
    """Reads a stranger's file in a subprocess. Raises `PackError` if none of it can be read."""
    if len(data) > MAX_BYTES:
        raise too_big()
    connections.release()
    return apart.run(read, data, name=name, kind=kind, adjustments=adjustments)


def worded(note: Note) -> str:
    """A notice, in the reader's language."""
    return gettext(note.message) % note.params


def create(*, owner: User, pack: Pack, visibility: Visibility, note: str = "", **columns: Any) -> Deck:
    """A deck with its first version, or else no deck at all."""
    deck = authoring.create_deck(owner=owner, pack=pack, **columns)
    try:
        publishing.publish(deck=deck, by=owner, note=note, visibility=visibility)
    except BaseException:
        authoring.destroy_deck(deck=deck)
        raise
    deck.refresh_from_db()
    return deck


class Fate(StrEnum):
    NEW = "new"
    CHANGED = "changed"
    SAME = "same"  # the deck has this very card
    REPEAT = "repeat"  # the deck has its wording under another id
    HIDDEN = "hidden"  # it would change a black card that this person cannot see


@dataclass(frozen=True, slots=True)
class Step:
    """What importing does with one card of the file."""

    card: Card  # as it would be stored
    place: Place
    fate: Fate = Fate.NEW
    before: Card | None = None


def plan(*, reading: Reading, deck: Deck | None, by: User) -> list[Step]:
    """Cards whose ids the deck knows update it, and those that only repeat its wordings are left out."""
    old = {card.id: card for card in authoring.draft_of(deck).cards} if deck else {}
    hidden = authoring.black_ids(deck) if deck and not adults.account_sees_black(by) else set()
    by_text = {fold(card.standard.text): card for card in reversed(old.values())}
    says_black = reading.is_pack or any(column.role in FLAGS for column in reading.columns)
    steps = []
    for card, place in zip(reading.pack.cards, reading.places, strict=True):
        twin = by_text.get(fold(card.standard.text))
        if before := old.get(card.id):
            # A table without the column has not said that a black card is black no more.
            card = card if says_black else replace(card, adult=card.adult or before.adult)
            fate = Fate.SAME if card == before else Fate.CHANGED
            if before.id in hidden and (fate == Fate.CHANGED or not card.adult):
                card, fate = replace(card, adult=True), Fate.HIDDEN
            steps.append(Step(card, place, fate, before))
        elif twin is None or card.id in reading.identified:
            steps.append(Step(card, place, Fate.NEW, twin))
        elif card.adult and not twin.adult and twin.id not in reading.identified:
            steps.append(Step(replace(twin, adult=True), place, Fate.CHANGED, twin))
        else:
            steps.append(Step(replace(card, adult=card.adult or twin.adult), place, Fate.REPEAT, twin))
    return steps


def merge(*, deck: Deck, steps: Sequence[Step], by: User) -> tuple[int, int]:
    """Carries a plan out in the working copy, all or nothing. Gives how many cards were added and updated."""
    cards = {step.card.id: step.card for step in steps if step.fate in (Fate.NEW, Fate.CHANGED)}
    return authoring.merge_cards(deck=deck, cards=list(cards.values()), keep_black=not adults.account_sees_black(by))
