"""What changed between two sets of cards: card by card, and word by word.

Show a `Diff` with `{% include "decks/diff/cards.html" with changes=diff.rows %}`, or a page of its rows.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import ClassVar, Literal

from rapidfuzz.distance import Indel

from decks.cards.cells import from_card
from decks.pack import Card

# Japanese and Chinese have no spaces, so each of their characters stands as a word.
UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
WORD = re.compile(rf"[{UNSPACED}]|(?:[^\W{UNSPACED}]|['’])+|.", re.DOTALL)
MAX_LISTED_CARDS = 10


@dataclass(frozen=True, slots=True)
class Segment:
    fate: Literal["same", "removed", "added"]
    text: str


def diff_words(old: str, new: str) -> list[Segment]:
    before, after = WORD.findall(old), WORD.findall(new)
    pieces: list[Segment] = []
    removed = added = ""

    def close_run() -> None:
        pieces.extend(piece for piece in (Segment("removed", removed), Segment("added", added)) if piece.text)

    for step in Indel.opcodes(before, after):
        old_text = "".join(before[step.src_start : step.src_end])
        new_text = "".join(after[step.dest_start : step.dest_end])
        # A lone space between two changed words belongs to the change, so that a rewritten phrase stays in one piece.
        if step.tag == "equal" and not (old_text == " " and (removed or added)):
            close_run()
            removed = added = ""
            pieces.append(Segment("same", old_text))
        else:
            removed, added = removed + old_text, added + new_text
    close_run()
    return pieces


@dataclass(frozen=True, slots=True)
class CardChange:
    old: Card | None
    new: Card | None
    card: Card  # as it is now, or as it was when removed

    @property
    def fate(self) -> Literal["added", "removed", "changed"]:
        return "changed" if self.old and self.new else "added" if self.new else "removed"

    @property
    def cells(self) -> dict[str, list[Segment]]:
        """The word diff of each cell. It is computed on access, so a long diff costs only the page shown."""
        old, new = (from_card(card) if card else {} for card in (self.old, self.new))
        return {name: diff_words(old.get(name, ""), new.get(name, "")) for name in old | new}

    @property
    def tags(self) -> list[Segment]:
        old, new = (card.tags if card else () for card in (self.old, self.new))
        removed = [Segment("removed", tag) for tag in old if tag not in new]
        return removed + [Segment("same" if tag in old else "added", tag) for tag in new]

    @property
    def source(self) -> list[Segment]:
        return diff_words(*(card.source if card else "" for card in (self.old, self.new)))

    @property
    def is_only_labels(self) -> bool:
        """Whether nothing changed but the card's tags or its source."""
        if self.old is None or self.new is None or self.old.sides != self.new.sides:
            return False
        return replace(self.old, tags=self.new.tags, source=self.new.source) == self.new


@dataclass(frozen=True, slots=True)
class LabelChange:
    """A tag or a source that was added to some cards, removed from them or replaced. It is one row of a diff."""

    fate: ClassVar[str] = "relabelled"

    field: Literal["tags", "source"]
    old: str
    new: str
    cards: tuple[Card, ...]

    @property
    def first_cards(self) -> tuple[Card, ...]:
        return self.cards[:MAX_LISTED_CARDS]

    @property
    def more_cards(self) -> int:
        return max(len(self.cards) - MAX_LISTED_CARDS, 0)


def group_label_changes(changes: Iterable[CardChange]) -> list[LabelChange]:
    """The changes to these cards' tags and sources, each once. Tags come first, and then the largest change."""
    groups: defaultdict[tuple[Literal["tags", "source"], str, str], list[Card]] = defaultdict(list)
    for change in changes:
        tags = change.tags
        removed, added = ([tag.text for tag in tags if tag.fate == fate] for fate in ("removed", "added"))
        for tag in removed:
            groups["tags", tag, ""].append(change.card)
        for tag in added:
            groups["tags", "", tag].append(change.card)
        if change.old and change.old.source != change.card.source:
            groups["source", change.old.source, change.card.source].append(change.card)
    found = join_renames([LabelChange(*key, tuple(cards)) for key, cards in groups.items()])
    return sorted(found, key=lambda change: (change.field != "tags", -len(change.cards)))


def join_renames(changes: list[LabelChange]) -> Iterator[LabelChange]:
    """Joins a tag that some cards lost with one that the very same cards gained."""
    by_cards = defaultdict(list)
    for change in changes:
        by_cards[change.field, *(card.id for card in change.cards)].append(change)
    for alike in by_cards.values():
        if len(alike) == 2 and bool(alike[0].old) != bool(alike[1].old):
            yield replace(alike[0], old=alike[0].old or alike[1].old, new=alike[0].new or alike[1].new)
        else:
            yield from alike


@dataclass(frozen=True, slots=True)
class Diff:
    changes: tuple[CardChange, ...]
    reordered: bool

    def __iter__(self) -> Iterator[CardChange]:
        return iter(self.changes)

    def __len__(self) -> int:
        return len(self.changes)

    @property
    def rows(self) -> list[LabelChange | CardChange]:
        """What to show. Cards that were only retagged are summed up, so that 2,000 of them take a few rows."""
        relabelled: list[CardChange] = []
        others: list[CardChange] = []
        for change in self:
            (relabelled if change.is_only_labels else others).append(change)
        return [*group_label_changes(relabelled), *others]

    @property
    def added(self) -> list[CardChange]:
        return [change for change in self if change.fate == "added"]

    @property
    def changed(self) -> list[CardChange]:
        return [change for change in self if change.fate == "changed"]

    @property
    def removed(self) -> list[CardChange]:
        return [change for change in self if change.fate == "removed"]


def diff_cards(old_cards: Iterable[Card], new_cards: Iterable[Card]) -> Diff:
    """Compare two lists of cards, matching them by id. Pass only cards that the reader may see."""
    old, new = {card.id: card for card in old_cards}, {card.id: card for card in new_cards}
    changes = [CardChange(old.get(uid), card, card) for uid, card in new.items() if old.get(uid) != card]
    changes += [CardChange(card, None, card) for uid, card in old.items() if uid not in new]
    return Diff(tuple(changes), [uid for uid in old if uid in new] != [uid for uid in new if uid in old])
