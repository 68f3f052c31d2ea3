"""What changed between two sets of cards: card by card, and word by word.

Show a `Diff` with `{% include "decks/diff/cards.html" with changes=diff.changes %}`, or a page of its changes.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from rapidfuzz.distance import Indel

from decks.cards.cells import from_card
from decks.pack import Card

# Japanese and Chinese have no spaces, so each of their characters stands as a word.
UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
WORD = re.compile(rf"[{UNSPACED}]|(?:[^\W{UNSPACED}]|['’])+|.", re.DOTALL)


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


@dataclass(frozen=True, slots=True)
class Diff:
    changes: tuple[CardChange, ...]
    reordered: bool

    def __iter__(self) -> Iterator[CardChange]:
        return iter(self.changes)

    def __len__(self) -> int:
        return len(self.changes)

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
