"""The options for reading a file, and the result of reading it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from decks.formats.rows import CardPart, ColumnRole, ImportNotice, Location
from decks.pack import Card, Kind, Pack, PackError, Side

CardFields = dict[str, str]  # one card as text, under the column names of our tables


@dataclass(frozen=True, slots=True)
class Adjustments:
    """The user's overrides for what is otherwise detected."""

    layout: str = ""  # one of `reading.LAYOUTS`
    encoding: str = ""
    header: bool | None = None  # whether a table's first row names its columns
    roles: Mapping[str, ColumnRole] = field(default_factory=dict)  # by a column's key or its name
    black: frozenset[tuple[str, str]] = frozenset()  # a column's key or name, or `GROUP_KEY`, and a value of it
    mends: Mapping[int, CardFields] = field(default_factory=dict)  # corrections to bad rows, by `BadRow.index`


GROUP_KEY = "group"


@dataclass(frozen=True, slots=True)
class BadRow:
    index: int
    place: Location
    error: PackError
    fields: CardFields  # as far as they could be read, for the user to correct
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
    role: ColumnRole
    example: str  # never from a black card


@dataclass(frozen=True, slots=True)
class Facet:
    """The file's groups, or a column with few values: each value, and how many rows have it."""

    key: str
    name: str
    counts: dict[str, int]


@dataclass(frozen=True, slots=True)
class ImportResult:
    pack: Pack  # the good rows
    bad_rows: tuple[BadRow, ...]
    notices: tuple[ImportNotice, ...]
    form: ImportNotice  # the detected format, such as "a table with commas"
    places: tuple[Location, ...]  # where each of the pack's cards is in the file
    columns: tuple[ColumnUse, ...] = ()
    facets: tuple[Facet, ...] = ()
    suggested_kind: Kind | None = None
    is_pack: bool = False
    identified: frozenset[str] = frozenset()  # the ids that the file gave, as opposed to new ones
    # What the file has columns for. Without `CardPart.STANDARD`, each card's only side is the file's Extended side.
    parts: frozenset[CardPart] = frozenset(CardPart)
    without_adult: frozenset[str] = frozenset()  # the ids of a pack's cards that lack the key `adult`

    def updated(self, stored: Card, card: Card) -> Card:
        """Returns `stored` with the parts that the file carries taken from `card`, one of the file's cards."""
        front, back = (card.standard, card.extended) if CardPart.STANDARD in self.parts else (None, card.standard)
        says_adult = CardPart.ADULT in self.parts and card.id not in self.without_adult
        return replace(
            stored,
            standard=self.updated_side("standard", stored.standard, front) or stored.standard,
            extended=self.updated_side("extended", stored.extended, back),
            adult=card.adult or (stored.adult and not says_adult),
            **card.optional,  # one that the file leaves empty keeps its stored value
        )

    def updated_side(self, name: str, stored: Side | None, given: Side | None) -> Side | None:
        if given is None:
            return None if name in self.parts else stored
        if stored is None:
            return given
        return Side(
            given.text,
            given.choices if given.choices or f"{name}_choices" in self.parts else stored.choices,
            given.range if given.range or f"{name}_range" in self.parts else stored.range,
        )
