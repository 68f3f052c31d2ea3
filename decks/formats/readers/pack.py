"""Reading Parlour's own JSON pack, with no guessing."""

from collections.abc import Sequence
from dataclasses import fields
from enum import StrEnum
from typing import Any

from decks.covers import Cover
from decks.formats.rows import (
    DESCRIPTIVE_ROLES,
    Cell,
    ColumnRole,
    Location,
    LocationUnit,
    NumericCell,
    ParsedFile,
    Row,
    join_quoted,
    make_notice,
    truncate,
)
from decks.kinds import DECK_KINDS
from decks.pack import CORE_FIELDS, OPTIONAL_FIELDS, Audience, Kind, License, PackError, check_deck_size, gettext_noop

FORMAT = "parlour-pack"
FORMAT_VERSION = 1
TEXT_KEYS = ("title", "language", "description")
LIST_KEYS = ("tags", "authors")
KNOWN_KEYS = {"format", "format_version", "kind", "license", "version", "cards", "omitted_adult", "side", "$schema"}
KNOWN_KEYS |= {*TEXT_KEYS, *LIST_KEYS, "audience", "cover"}


def is_pack(value: object) -> bool:
    if not isinstance(value, dict):
        return False
    cards = value.get("cards")
    sided = isinstance(cards, list) and any(isinstance(c, dict) and isinstance(c.get("standard"), dict) for c in cards)
    return sided or value.get("format") == FORMAT or (cards == [] and "kind" in value)


def read(value: object) -> ParsedFile:
    if not isinstance(value, dict):
        raise PackError(gettext_noop("A pack is a JSON object with a title, a kind and cards."))
    check_format(value)
    source = ParsedFile(make_notice(gettext_noop("a Parlour pack")), details=read_details(value), is_pack=True)
    read_audience(source, value)
    read_cover(source, value)
    if value.get("side") in ("standard", "extended"):
        source.only_side = value["side"]
    if not isinstance(cards := value.get("cards"), list):
        raise key_error("cards", gettext_noop("“%(key)s” must be a list."))
    check_deck_size(len(cards), 0)
    keys: dict[ColumnRole, str] = {
        role: source.column(role, role) for role in ColumnRole if role not in DESCRIPTIVE_ROLES
    }
    unknown = dict.fromkeys(key for key in value if key not in KNOWN_KEYS)
    mistyped: dict[str, None] = {}
    for number, card in enumerate(cards, 1):
        cells: dict[ColumnRole, Cell] = {}
        optional: dict[str, Cell] = {}
        problem = None
        try:
            read_card(card, cells, unknown)
            optional = read_optional_fields(card, mistyped)
        except PackError as error:
            problem = error
        by_key = {keys[role]: cell for role, cell in cells.items()}
        source.add(Row(Location(LocationUnit.CARD, number), by_key, problem=problem, optional=optional))
    if unknown:
        source.add_notice(gettext_noop("Unknown keys were ignored: %(names)s."), names=join_quoted(unknown))
    if mistyped:
        message = gettext_noop("Values of the wrong type were ignored, under: %(names)s.")
        source.add_notice(message, names=join_quoted(mistyped))
    if isinstance(omitted := value.get("omitted_adult"), int) and omitted > 0:
        source.add_notice(gettext_noop("This pack was exported without its black cards (%(count)d)."), count=omitted)
    return source


def key_error(key: str, message: str, **params: object) -> PackError:
    return PackError(message, field=key, key=key, **params)


def check_format(value: dict[str, Any]) -> None:
    if value.get("format", FORMAT) != FORMAT:
        raise key_error("format", gettext_noop("“%(key)s” must be one of: %(values)s."), values=FORMAT)
    version = parse_count(value.get("format_version"), "format_version") or FORMAT_VERSION
    if version > FORMAT_VERSION:
        message = gettext_noop("This pack has format_version %(found)d, and needs a newer Parlour: this one reads 1.")
        raise PackError(message, field="format_version", found=version)


def parse_count(value: object, key: str) -> int | None:
    if value is None:
        return None
    if isinstance(value, bool) or not isinstance(value, int | float | str) or not is_count(str(value)):
        raise key_error(key, gettext_noop("“%(key)s” must be a whole number, 1 or more."))
    return int(float(value))


def is_count(text: str) -> bool:
    text = text.removesuffix(".0")
    return text.isascii() and text.isdigit() and len(text) < 10 and int(text) > 0


def require_text(value: object, key: str) -> str:
    if not isinstance(value, str):
        raise key_error(key, gettext_noop("“%(key)s” must be text."))
    return value


def require_texts(value: object, key: str) -> tuple[str, ...]:
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise key_error(key, gettext_noop("“%(key)s” must be a list of texts."))
    return tuple(value)


def require_choice(value: object, key: str, choices: Sequence[StrEnum]) -> StrEnum:
    for choice in choices:
        if isinstance(value, str) and value.strip().lower() == choice.lower():
            return choice
    raise key_error(key, gettext_noop("“%(key)s” must be one of: %(values)s."), values=", ".join(choices))


def read_details(value: dict[str, Any]) -> dict[str, Any]:
    given = {key: item for key, item in value.items() if item is not None}
    details: dict[str, Any] = {key: require_text(given[key], key) for key in TEXT_KEYS if key in given}
    details |= {key: require_texts(given[key], key) for key in LIST_KEYS if key in given}
    for key, choices in (("kind", [*map(Kind, DECK_KINDS)]), ("license", [*License])):
        if key in given:
            details[key] = require_choice(given[key], key, choices)
    return details | {"version": parse_count(given.get("version"), "version")}


def read_audience(source: ParsedFile, value: dict[str, Any]) -> None:
    """Reads whom the pack suits. A newer Parlour may know more audiences, so an unknown one is only left out."""
    if value.get("audience") is None:
        return
    given = value["audience"] if isinstance(value["audience"], list) else [value["audience"]]
    names = [truncate(str(name)).lower() for name in given]
    source.details["audience"] = tuple(each for each in Audience if each in names)
    if unknown := [name for name in names if name not in tuple(Audience)]:
        source.add_notice(gettext_noop("Unknown audiences were left out: %(names)s."), names=join_quoted(unknown))


def read_cover(source: ParsedFile, value: dict[str, Any]) -> None:
    """Reads the pack's cover. A newer Parlour may have more to choose from, so an unknown one is only left out."""
    given = value.get("cover", {})
    if given is None:
        source.details["cover"] = None
    elif "cover" in value:
        parts = given if isinstance(given, dict) else {}
        cover = Cover(*(str(parts.get(part.name)).lower() for part in fields(Cover)))
        if cover.is_known:
            source.details["cover"] = cover
        else:
            source.add_notice(gettext_noop("The cover was left out: its colour, pattern or emblem is unknown here."))


def read_card(card: object, cells: dict[ColumnRole, Cell], unknown: dict[str, None]) -> None:
    """Fill `cells` up to the first error, so that a bad card can be corrected in the preview."""
    if not isinstance(card, dict):
        cells[ColumnRole.STANDARD] = card if isinstance(card, str) else ""
        raise PackError(gettext_noop("A card is an object with a “standard” side."))
    unknown |= dict.fromkeys(key for key in card if key not in (*CORE_FIELDS, *OPTIONAL_FIELDS))
    if (adult := card.get("adult")) is not None:
        cells[ColumnRole.ADULT] = str(adult) if isinstance(adult, str | int) else truncate(repr(adult))
    for name in ("standard", "extended"):
        if (side := card.get(name)) is not None:
            read_side(name, side, cells, unknown)
    if card.get("id") not in (None, ""):
        cells[ColumnRole.ID] = str(card["id"]) if type(card["id"]) is int else require_text(card["id"], "id")


def read_optional_fields(card: dict[str, Any], mistyped: dict[str, None]) -> dict[str, Cell]:
    """A value of the wrong type is only left out, since a pack may use such a key for a purpose of its own."""
    found: dict[str, Cell] = {}
    for name, declared in OPTIONAL_FIELDS.items():
        if (value := card.get(name)) is not None:
            try:
                found[name] = require_text(value, name) if declared.default == "" else require_texts(value, name)
            except PackError:
                mistyped[name] = None
    return found


def read_side(name: str, side: object, cells: dict[ColumnRole, Cell], unknown: dict[str, None]) -> None:
    if not isinstance(side, dict):
        cells[ColumnRole(name)] = side if isinstance(side, str) else ""
        raise key_error(name, gettext_noop("“%(key)s” must be an object with a “text”."))
    unknown |= dict.fromkeys(f"{name}.{key}" for key in side if key not in ("text", "choices", "range"))
    if side.get("text") is not None and (text := require_text(side["text"], f"{name}.text")).strip():
        cells[ColumnRole(name)] = text
    if side.get("choices") is not None and (choices := require_texts(side["choices"], f"{name}.choices")):
        cells[ColumnRole(f"{name}_choices")] = choices
    if (ends := side.get("range")) is not None:
        if (
            not isinstance(ends, list)
            or len(ends) != 2
            or any(type(end) not in (int, float, str, NumericCell) for end in ends)
        ):
            raise key_error(f"{name}.range", gettext_noop("“%(key)s” must be a list of two numbers."))
        cells[ColumnRole(f"{name}_range")] = tuple(end if isinstance(end, str) else NumericCell(end) for end in ends)
