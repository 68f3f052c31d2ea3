"""The form that every reader produces: rows of cells under named columns, each column with its likely role."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import islice
from typing import Any

from decks.pack import PackError, fold, gettext_noop, tidy

MAX_FILE_BYTES = 16 * 1024 * 1024
# More than a deck's cards, since repeats and bad rows do not count towards those.
MAX_ROWS = 30_000
MAX_COLUMNS = 200
MAX_CELLS = 600_000
MAX_DEPTH = 20


class ColumnRole(StrEnum):
    """Which part of a card a column holds."""

    IGNORED = "ignored"
    STANDARD = "standard"
    STANDARD_CHOICES = "standard_choices"
    STANDARD_MIN = "standard_min"
    STANDARD_MAX = "standard_max"
    STANDARD_RANGE = "standard_range"
    EXTENDED = "extended"
    EXTENDED_CHOICES = "extended_choices"
    EXTENDED_MIN = "extended_min"
    EXTENDED_MAX = "extended_max"
    EXTENDED_RANGE = "extended_range"
    ADULT = "adult"
    SAFE = "safe"  # the opposite flag: a no makes the card black
    AGE = "age"
    RATING = "rating"
    ID = "id"
    TAGS = "tags"
    SOURCE = "source"


LABEL_ROLES = frozenset({ColumnRole.TAGS, ColumnRole.SOURCE})
# Columns that say something about a card, and are no part of what it asks.
DESCRIPTIVE_ROLES = LABEL_ROLES | {ColumnRole.IGNORED}


class CardPart(StrEnum):
    """A part of a card that a file may carry or leave out."""

    STANDARD = "standard"
    STANDARD_CHOICES = "standard_choices"
    STANDARD_RANGE = "standard_range"
    EXTENDED = "extended"
    EXTENDED_CHOICES = "extended_choices"
    EXTENDED_RANGE = "extended_range"
    ADULT = "adult"
    TAGS = "tags"
    SOURCE = "source"


class NumericCell(str):
    """A cell that the file typed as a number, so its full stop is certainly a decimal point."""

    __slots__ = ()


class ErrorCell(str):
    """A spreadsheet cell that holds an error, or a formula with no saved result."""

    __slots__ = ()


Cell = str | tuple[str, ...]


def as_list(cell: Cell) -> list[str]:
    return [cell] if isinstance(cell, str) else list(cell)


@dataclass(frozen=True, slots=True)
class ImportNotice:
    """A notice for whoever is importing. As in `PackError`, `message` is untranslated and takes `params`."""

    message: str
    params: dict[str, object] = field(default_factory=dict)

    def __str__(self) -> str:
        return self.message % self.params


def make_notice(message: str, **params: object) -> ImportNotice:
    return ImportNotice(message, params)


class LocationUnit(StrEnum):
    ROW = "row"
    LINE = "line"
    ITEM = "item"
    CARD = "card"


LOCATION_MESSAGES = {
    LocationUnit.ROW: (gettext_noop("Row %(number)d"), gettext_noop("Row %(number)d of “%(part)s”")),
    LocationUnit.LINE: (gettext_noop("Line %(number)d"), gettext_noop("Line %(number)d of “%(part)s”")),
    LocationUnit.ITEM: (gettext_noop("Item %(number)d"), gettext_noop("Item %(number)d of “%(part)s”")),
    LocationUnit.CARD: (gettext_noop("Card %(number)d"), gettext_noop("Card %(number)d of “%(part)s”")),
}


@dataclass(frozen=True, slots=True)
class Location:
    """A row's place in the file. `part` is a sheet or a list, where the file has several."""

    unit: LocationUnit
    number: int
    part: str = ""

    @property
    def note(self) -> ImportNotice:
        return make_notice(LOCATION_MESSAGES[self.unit][bool(self.part)], number=self.number, part=truncate(self.part))

    def __str__(self) -> str:
        return str(self.note)


@dataclass(frozen=True, slots=True)
class Column:
    name: str
    role: ColumnRole
    choice: int = 0  # which choice it holds, if only one: then a bar in it separates nothing
    is_list: bool = False  # one of several lists of cards side by side, whose name is their group

    @property
    def key(self) -> str:
        """Sheets whose columns have one name and one likely role share a key, and are changed together."""
        return f"{self.role}:{self.name}"


@dataclass(slots=True)
class Row:
    place: Location
    cells: dict[str, Cell]  # by column key, without the empty ones
    groups: tuple[str, ...] = ()  # the headings, sheet or lists that it is in, outermost first
    problem: PackError | None = None
    optional: dict[str, Cell] = field(default_factory=dict)  # the card's optional fields, which only a pack has
    tags: tuple[str, ...] = ()  # those that the file gives to a whole list of cards
    source: str = ""  # from a credit that covers it
    # Its formatting in a list, for `outline` to work out headings and options.
    marker: str = ""  # its bullet, number or letter
    indent: int = 0
    label: str = ""  # in place of cells, the text of a heading or of prose
    level: int = 0  # of a heading whose markup gives one
    link: str = ""  # the address of the first link in its markup
    only_link: bool = False  # it has no words outside links


@dataclass(slots=True)
class ParsedFile:
    form: ImportNotice  # what kind of file it turned out to be
    columns: dict[str, Column] = field(default_factory=dict)
    rows: list[Row] = field(default_factory=list)
    enclosed: dict[int, int] = field(default_factory=dict)  # the last line of each `<details>`, by its first
    details: dict[str, Any] = field(default_factory=dict)  # a `Pack`'s arguments
    notes: list[ImportNotice] = field(default_factory=list)
    left_out: list[Location] = field(default_factory=list)  # titles, prose and the like
    headings: dict[Location, str] = field(default_factory=dict)  # the names of those that stand over some card
    credits: list[Location] = field(default_factory=list)  # the credit lines that cover some card
    is_pack: bool = False
    only_side: str = ""  # the side that a pack says it was exported with, if not both
    decimal_mark: str = ""  # the one that this kind of file usually has, if any

    @property
    def is_ours(self) -> bool:
        """Whether this is a pack or one of our own tables, which are read with no guessing."""
        return self.is_pack or any(column.role == ColumnRole.ID for column in self.columns.values())

    def keys_named(self, name: str) -> list[str]:
        return [key for key, column in self.columns.items() if name == key or fold(name) == fold(column.name)]

    def column(self, name: str, role: ColumnRole, *, choice: int = 0, is_list: bool = False) -> str:
        column = Column(tidy(name), role, choice, is_list)
        self.columns.setdefault(column.key, column)
        if len(self.columns) > MAX_COLUMNS:
            raise too_many_columns_error()
        return column.key

    def add(self, row: Row) -> None:
        if len(self.rows) >= MAX_ROWS:
            raise too_many_rows_error()
        row.groups = tuple(filter(None, map(tidy, row.groups)))
        self.rows.append(row)

    def add_notice(self, message: str, **params: object) -> None:
        if (notice := ImportNotice(message, params)) not in self.notes:
            self.notes.append(notice)


def too_many_rows_error() -> PackError:
    return PackError(gettext_noop("This file has far too many rows. A deck holds at most 10,000 cards."), field="cards")


def too_many_columns_error() -> PackError:
    message = gettext_noop("This file has more than %(limit)d columns or keys. Remove those that cards do not need.")
    return PackError(message, limit=MAX_COLUMNS)


def file_too_big_error() -> PackError:
    return PackError(gettext_noop("This file is larger than 16 MB, which is the limit."), field="file")


def too_many_values_error() -> PackError:
    return PackError(gettext_noop("This file holds far more values than a deck of 10,000 cards needs."))


def truncate(text: str, limit: int = 60) -> str:
    """The text tidied and shortened, for quoting in a message."""
    text = tidy(text[: limit * 4])
    return text if len(text) <= limit else text[: limit - 1] + "…"


def join_truncated(items: Collection[object], limit: int = 12) -> str:
    """The first few items joined by commas, and a count of the rest."""
    return ", ".join(map(str, islice(items, limit))) + (f", … (+{len(items) - limit})" if len(items) > limit else "")


def join_quoted(names: Iterable[str], limit: int = 12) -> str:
    return join_truncated([f"“{truncate(name, 40)}”" for name in dict.fromkeys(names)], limit)
