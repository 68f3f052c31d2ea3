"""A text that the host may strike, and what stands in its place afterwards."""

import re
from collections.abc import Collection
from itertools import count, product
from string import ascii_uppercase
from typing import NamedTuple, TypeVar

from play.rules.base import STRUCK

NAME, ANSWER, CHAT, NOTE, CARD = "name", "answer", "chat", "note", "card"
T = TypeVar("T")


class TypedText(NamedTuple):
    """A name or a card is struck wherever it stands, and any other text wherever `seat` wrote it."""

    kind: str
    text: str
    seat: int = 0
    instead: str = STRUCK
    key: str = ""  # a card's

    def name(self, named: T) -> T | str:
        """A name, a Target or a guess, as it is after this strike."""
        return self.instead if self.kind == NAME and named == self.text else named

    def answer(self, seat: object, given: T) -> T | str:
        """An answer by this seat, as it is after this strike."""
        return self.instead if (self.kind, self.seat, self.text) == (ANSWER, seat, given) else given


ALL_NOTES = TypedText(NOTE, "")  # for a host who may not read them


def typed_name(name: str, seat: int, taken: Collection[str]) -> TypedText:
    """A name, with a free one to replace it that reads the same in any language: the seat's number, or a letter."""
    letters = ("".join(word) for length in count(1) for word in product(ascii_uppercase, repeat=length))
    instead = f"#{seat or next(letters)}"
    while instead in taken:
        instead = f"#{seat or ''}{next(letters)}"
    return TypedText(NAME, name, seat, instead)


def is_replacement(text: str, seat: int = 0) -> bool:
    """Whether this is what a strike leaves behind."""
    return text == STRUCK or bool(re.fullmatch(f"#{seat}[A-Z]?" if seat else "#[A-Z]", text))
