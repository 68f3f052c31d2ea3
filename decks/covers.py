"""A deck's cover: a colour, a pattern and an emblem, each from a fixed list.

Packs and decks store the keys of these lists, so none is ever renamed or removed. They are drawn by
`static/css/covers.css` and `static/img/emblems/`, and for link previews by `decks/formats/writers/pdf/cover.typ`.
"""

import hashlib
from dataclasses import dataclass
from typing import Self

from decks.translation import gettext_noop

COLOURS = {
    "violet": gettext_noop("Violet"),
    "orange": gettext_noop("Orange"),
    "teal": gettext_noop("Teal"),
    "blue": gettext_noop("Blue"),
    "red": gettext_noop("Red"),
    "green": gettext_noop("Green"),
    "pink": gettext_noop("Pink"),
    "brown": gettext_noop("Brown"),
    "slate": gettext_noop("Slate"),
    "black": gettext_noop("Black"),
}
# White text has a contrast of at least 4.5 on each, under any pattern.
COLOUR_VALUES = {
    "violet": "#5a40c0",
    "orange": "#ad4210",
    "teal": "#17685e",
    "blue": "#1f5fb0",
    "red": "#ab2432",
    "green": "#356a1f",
    "pink": "#a82a72",
    "brown": "#6f4528",
    "slate": "#3d4c66",
    "black": "#131118",
}
PATTERNS = {
    "rays": gettext_noop("Rays"),
    "dots": gettext_noop("Dots"),
    "stripes": gettext_noop("Stripes"),
    "rings": gettext_noop("Rings"),
    "checks": gettext_noop("Checks"),
    "plain": gettext_noop("No pattern"),
}
EMBLEMS = {
    "masks": gettext_noop("Masks"),
    "socks": gettext_noop("Socks"),
    "cup": gettext_noop("Cup"),
    "suitcase": gettext_noop("Suitcase"),
    "moon": gettext_noop("Moon"),
    "star": gettext_noop("Star"),
    "heart": gettext_noop("Heart"),
    "dice": gettext_noop("Dice"),
    "bulb": gettext_noop("Light bulb"),
    "book": gettext_noop("Book"),
    "house": gettext_noop("House"),
    "question": gettext_noop("Question mark"),
    "rocket": gettext_noop("Rocket"),
    "pizza": gettext_noop("Pizza"),
    "cake": gettext_noop("Cake"),
    "music": gettext_noop("Music"),
    "leaf": gettext_noop("Leaf"),
    "cat": gettext_noop("Cat"),
    "ball": gettext_noop("Football"),
    "globe": gettext_noop("Globe"),
    "crown": gettext_noop("Crown"),
    "flame": gettext_noop("Flame"),
    "ghost": gettext_noop("Ghost"),
    "glass": gettext_noop("Cocktail"),
}

# For a deck whose author has picked no cover. These suggest no subject, and black would suggest black cards.
DEFAULT_COLOURS = ("violet", "orange", "teal", "blue", "red", "green", "pink", "slate")
DEFAULT_PATTERNS = ("rays", "dots", "stripes", "rings", "checks")
DEFAULT_EMBLEMS = (
    "masks",
    "socks",
    "cup",
    "moon",
    "star",
    "dice",
    "bulb",
    "question",
    "rocket",
    "leaf",
    "cat",
    "crown",
)


@dataclass(frozen=True, slots=True)
class Cover:
    colour: str
    pattern: str
    emblem: str

    @property
    def is_known(self) -> bool:
        # Lists, since a value from a file may be one that cannot be hashed.
        return self.colour in [*COLOURS] and self.pattern in [*PATTERNS] and self.emblem in [*EMBLEMS]

    @classmethod
    def from_id(cls, deck_id: str) -> Self:
        """The cover of a deck whose author has picked none."""
        tables = (DEFAULT_COLOURS, DEFAULT_PATTERNS, DEFAULT_EMBLEMS)
        digest = hashlib.blake2b(deck_id.encode(), digest_size=len(tables)).digest()
        return cls(*(table[byte % len(table)] for table, byte in zip(tables, digest, strict=True)))
