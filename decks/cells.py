"""A card as the five cells that an author types, and back."""

import re
import unicodedata
from collections.abc import Mapping
from decimal import Decimal

from decks.pack import MAX_TEXT, Card, Kind, PackError, Side, gettext_noop, limited, tidy

SIDES = ("standard", "extended")
# A side's extra is its choices in In Your Head, and its range in By the Numbers.
NAMES = ("standard", "standard_extra", "extended", "extended_extra", "adult")
BLANK = dict.fromkeys(NAMES, "")
MAX_EXTRA = 1_000  # room for the longest choices, with every character an escaped bar

BAR = re.compile(r"(?<!\\)\|")
NUMBER = r"\d{1,3}(?:[, ]\d{3})+(?:\.\d+)?|\d+(?:[.,]\d+)?"
RANGE = re.compile(rf"({NUMBER}) ?(?:[-–—~〜]|\.\.+|[^\W\d]+| ) ?({NUMBER})")
GROUPED = re.compile(r"[1-9]\d{0,2}(?:[, ]\d{3})+(?:\.\d+)?")
BULLET = re.compile(r"^ *(?:[-*•]|\d{1,5}[.)]) +")


def written(number: float) -> str:
    """With every digit, and spaces in a long number, which no language takes for a decimal mark."""
    return format(Decimal(repr(number)), ",f" if number >= 10_000 else "f").replace(",", " ")


def extra_of(side: Side) -> str:
    if side.range:
        return " – ".join(map(written, side.range))
    return " | ".join(choice.replace("|", r"\|") for choice in side.choices)


def cells_of(card: Card) -> dict[str, str]:
    cells = BLANK | {"adult": "on" if card.adult else ""}
    for name, side in zip(SIDES, card.sides, strict=False):
        cells[name], cells[f"{name}_extra"] = side.text, extra_of(side)
    return cells


def read_range(text: str) -> tuple[float, float]:
    found = RANGE.fullmatch(unicodedata.normalize("NFKC", text)) if len(text) < 700 else None
    if not found:
        raise PackError(gettext_noop("Write a range as two numbers, such as 2 – 10."), field="range")
    low, high = (
        float(re.sub("[, ]", "", end) if GROUPED.fullmatch(end) else end.replace(",", ".").replace(" ", ""))
        for end in found.groups()
    )
    return low, high


def read_side(text: str, extra: str, kind: Kind) -> Side:
    extra = tidy(extra)
    if kind == Kind.NUMBER:
        return Side(text, range=read_range(extra) if extra else None)
    if "|" not in extra:
        extra = extra.replace("\N{FULLWIDTH VERTICAL LINE}", "|")  # what a Japanese keyboard types
    return Side(text, tuple(choice.replace(r"\|", "|") for choice in BAR.split(extra)))


def card_of(cells: Mapping[str, str], kind: Kind, uid: str) -> Card:
    """A PackError from here has the name of the cell at fault as its `field`."""
    sides = []
    for name in SIDES:
        text, extra = cells.get(name, ""), cells.get(f"{name}_extra", "")
        if name == "standard" or tidy(text + extra):
            try:
                sides.append(read_side(text, extra, kind))
            except PackError as error:
                error.field = name if error.field == "text" else f"{name}_extra"
                raise
    return Card(sides[0], sides[1] if sides[1:] else None, bool(cells.get("adult")), uid)


def settled(name: str, text: str, kind: Kind) -> str:
    """What a cell would hold once saved, so that two ways of typing one thing compare equal."""
    if not name.endswith("_extra"):
        return limited(text, MAX_TEXT, name)
    try:
        return extra_of(read_side("?", limited(text, MAX_EXTRA, name), kind))
    except PackError as error:
        error.field = name
        raise


def read_line(line: str) -> dict[str, str]:
    """A line of a list, without its bullet or number. A tab, as from a spreadsheet, starts the Extended side."""
    standard, _tab, extended = BULLET.sub("", line.strip()).partition("\t")
    if "\t" in extended.strip():
        raise PackError(gettext_noop("It has more than two columns. Use Import for a whole table."))
    return BLANK | {"standard": standard, "extended": extended}
