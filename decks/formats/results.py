"""What a person may say about how to read a file, and what reading it gives."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from decks.formats.source import Note, Place, Role
from decks.pack import Kind, Pack, PackError

Fields = dict[str, str]  # one card as text, under the column names of our tables


@dataclass(frozen=True, slots=True)
class Adjustments:
    """Overrides for what would otherwise be worked out."""

    layout: str = ""  # one of `reading.LAYOUTS`
    encoding: str = ""
    header: bool | None = None  # whether a table's first row names its columns
    roles: Mapping[str, Role] = field(default_factory=dict)  # by a column's key or its name
    black: frozenset[tuple[str, str]] = frozenset()  # a column's key or name, or `GROUP`, and a value of it
    mends: Mapping[int, Fields] = field(default_factory=dict)  # by `BadRow.index`


GROUP = "group"


@dataclass(frozen=True, slots=True)
class BadRow:
    index: int
    place: Place
    error: PackError
    fields: Fields  # as far as they could be read, to be mended
    black: bool = False

    @property
    def number(self) -> int:
        return self.place.number

    def __str__(self) -> str:
        return f"{self.place}: {self.error}"


@dataclass(frozen=True, slots=True)
class ColumnUse:
    key: str
    name: str
    role: Role
    example: str  # never from a black card


@dataclass(frozen=True, slots=True)
class Facet:
    """The file's groups, or a column with few values: each value, and how many rows have it."""

    key: str
    name: str
    counts: dict[str, int]


@dataclass(frozen=True, slots=True)
class Reading:
    pack: Pack  # the good rows
    bad_rows: tuple[BadRow, ...]
    notices: tuple[Note, ...]
    form: Note
    places: tuple[Place, ...]  # where each of the pack's cards stood
    columns: tuple[ColumnUse, ...] = ()
    facets: tuple[Facet, ...] = ()
    suggested_kind: Kind | None = None
    is_pack: bool = False
    identified: frozenset[str] = frozenset()  # the ids that the file gave, as opposed to new ones
