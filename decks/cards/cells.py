"""Converting between a card and the text cells in which an author edits it."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from decimal import Decimal

from decks.formats.cell_values import split_choices
from decks.formats.numbers import AMBIGUOUS_NUMBER, NumberParser
from decks.kinds import DECK_KINDS
from decks.pack import (
    MAX_SOURCE,
    MAX_TEXT,
    Card,
    Kind,
    PackError,
    Side,
    gettext_noop,
    tidy,
    tidy_tags,
    tidy_within_limit,
)

SIDES = ("standard", "extended")
# A side's extra is its choices or its range, as the deck's kind says.
CELL_NAMES = ("standard", "standard_extra", "extended", "extended_extra", "adult")
BLANK_CELLS = dict.fromkeys(CELL_NAMES, "")
# Only a deck's authors get these two. Whoever sends a card to the inbox gets the five above.
LABEL_NAMES = ("tags", "source")
BLANK_EDITOR_CELLS = BLANK_CELLS | dict.fromkeys(LABEL_NAMES, "")
MAX_EXTRA_LENGTH = 1_000  # room for the longest choices, with every character an escaped bar

# These only find a range's two ends. Unlike in a file, any word or a space may stand between them.
NUMBER = r"\d{1,3}(?:[, ]\d{3})+(?:\.\d+)?|\d+(?:[.,]\d+)?"
RANGE = re.compile(rf"({NUMBER}) ?(?:[-–—~〜]|\.\.+|[^\W\d]+| ) ?({NUMBER})")
BULLET = re.compile(r"^ *(?:[-*•]|\d{1,5}[.)]) +")
COMMAS = ",，、"
TAG = re.compile(rf"(?:\\.?|[^{COMMAS}\\])+")
NEEDS_ESCAPE = re.compile(rf"[{COMMAS}\\]")
ESCAPED = re.compile(rf"\\([{COMMAS}\\])")


def format_tags(tags: Iterable[str]) -> str:
    """The tags with commas between them. A backslash keeps a comma inside a tag."""
    return ", ".join(NEEDS_ESCAPE.sub(r"\\\g<0>", tag) for tag in tags)


def parse_tags(text: str) -> tuple[str, ...]:
    return tidy_tags(ESCAPED.sub(r"\1", tag) for tag in TAG.findall(tidy_within_limit(text, MAX_EXTRA_LENGTH, "tags")))


def format_number(number: float) -> str:
    """The number in a form that parses back unambiguously: spaces between thousands, and 1.234 as 1.2340."""
    text = format(Decimal(repr(number)), ",f" if number >= 10_000 else "f").replace(",", " ")
    return f"{text}0" if AMBIGUOUS_NUMBER.fullmatch(text) else text


def format_extra(side: Side) -> str:
    if side.range:
        return " – ".join(map(format_number, side.range))
    return " | ".join(choice.replace("|", r"\|") for choice in side.choices)


def from_card(card: Card) -> dict[str, str]:
    cells = BLANK_CELLS | {"adult": "on" if card.adult else ""}
    for name, side in zip(SIDES, card.sides, strict=False):
        cells[name], cells[f"{name}_extra"] = side.text, format_extra(side)
    return cells


def editor_cells(card: Card) -> dict[str, str]:
    return from_card(card) | {"tags": format_tags(card.tags), "source": card.source}


def parse_range(text: str) -> tuple[float, float]:
    found = RANGE.fullmatch(unicodedata.normalize("NFKC", text)) if len(text) < 700 else None
    if not found:
        raise PackError(gettext_noop("Write a range as two numbers, such as 2 – 10."), field="range")
    numbers = NumberParser()
    numbers.learn(found.groups())
    return numbers.read(found[1]), numbers.read(found[2])


def parse_side(text: str, extra: str, kind: Kind) -> Side:
    extra = tidy(extra)
    if DECK_KINDS[kind].extra.field == "range":
        return Side(text, range=parse_range(extra) if extra else None)
    if "|" not in extra:
        extra = extra.replace("\N{FULLWIDTH VERTICAL LINE}", "|")  # what a Japanese keyboard types
    return Side(text, tuple(split_choices(extra)))


def to_card(cells: Mapping[str, str], kind: Kind, uid: str) -> Card:
    """The card that the cells spell. A PackError has the faulty cell's name as `field`."""
    sides = []
    for name in SIDES:
        text, extra = cells.get(name, ""), cells.get(f"{name}_extra", "")
        if name == "standard" or tidy(text + extra):
            try:
                sides.append(parse_side(text, extra, kind))
            except PackError as error:
                error.field = name if error.field == "text" else f"{name}_extra"
                raise
    tags, source = parse_tags(cells.get("tags", "")), cells.get("source", "")
    return Card(sides[0], sides[1] if sides[1:] else None, bool(cells.get("adult")), uid, tags, source)


def normalize(name: str, text: str, kind: Kind) -> str:
    """The cell's text as it would be saved, so that two ways of typing one thing compare equal."""
    if name == "tags":
        return format_tags(parse_tags(text))
    if not name.endswith("_extra"):
        return tidy_within_limit(text, MAX_SOURCE if name == "source" else MAX_TEXT, name)
    try:
        return format_extra(parse_side("?", tidy_within_limit(text, MAX_EXTRA_LENGTH, name), kind))
    except PackError as error:
        error.field = name
        raise


def parse_line(line: str) -> dict[str, str]:
    """The cells for one line of a pasted list, less its bullet. A tab starts the Extended side."""
    standard, _tab, extended = BULLET.sub("", line.strip()).partition("\t")
    if "\t" in extended.strip():
        raise PackError(gettext_noop("It has more than two columns. Use Import for a whole table."))
    return BLANK_CELLS | {"standard": standard, "extended": extended}
