"""The options for reading a file, and the result of reading it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from decks.formats.rows import CardPart, ColumnRole, ImportNotice, Location
from decks.pack import MAX_TAGS, OPTIONAL_FIELDS, Card, Kind, Pack, PackError, Side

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
    left_out: frozenset[tuple[str, str]] = frozenset()  # the tags and sources not to keep, by `Label.key`
    languages: bool = False  # whether to read a file's several languages as translations of each other
    language: str = ""  # then the one to take as the pack, if not the first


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
    only_black: frozenset[str] = frozenset()  # the values that no family card has


@dataclass(frozen=True, slots=True)
class Label:
    """A tag or a source that the file gave to some cards, whether or not the user left it out."""

    field: str  # "tags" or "source"
    text: str
    cards: int
    black_cards: int

    @property
    def key(self) -> tuple[str, str]:
        return self.field, self.text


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
    details: frozenset[str] = frozenset()  # the names of the pack's details that the file gave
    labels: tuple[Label, ...] = ()  # the commonest first
    translations: tuple[Pack, ...] = ()  # the file's other languages, whose cards have the ids of the pack's

    def updated(self, stored: Card, card: Card) -> Card:
        """Returns `stored` with the parts that the file carries taken from `card`, one of the file's cards."""
        front, back = (card.standard, card.extended) if CardPart.STANDARD in self.parts else (None, card.standard)
        says_adult = CardPart.ADULT in self.parts and card.id not in self.without_adult
        return replace(
            stored,
            standard=self.updated_side("standard", stored.standard, front) or stored.standard,
            extended=self.updated_side("extended", stored.extended, back),
            adult=card.adult or (stored.adult and not says_adult),
            **self.updated_optional(stored, card),
        )

    def updated_optional(self, stored: Card, card: Card) -> dict[str, Any]:
        """The optional fields to change. Only a file that has a column for one can clear it, or remove a tag."""
        added = {"tags": tuple(dict.fromkeys(stored.tags + card.tags))[:MAX_TAGS]}
        return card.optional | added | {name: getattr(card, name) for name in OPTIONAL_FIELDS if name in self.parts}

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
