"""Writing Parlour's own JSON pack. Each card is on one line, so that exports compare well in `diff` and git."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

from decks.formats.readers.pack import FORMAT, FORMAT_VERSION
from decks.pack import Card, Pack

JSONObject = dict[str, Any]

encode = json.JSONEncoder(ensure_ascii=False).encode


def side_value(text: str, choices: Sequence[str] | None, range: Sequence[float] | None) -> JSONObject:
    value: JSONObject = {"text": text}
    if choices:
        value["choices"] = choices
    if range:
        value["range"] = range
    return value


def card_value(id: str, adult: bool, standard: JSONObject, extended: JSONObject | None = None) -> JSONObject:
    value = {"id": id, "adult": adult, "standard": standard}
    if extended:
        value["extended"] = extended
    return value


def whole_card_value(card: Card) -> JSONObject:
    sides = (side_value(side.text, side.choices, side.range) for side in card.sides)
    return card_value(card.id, card.adult, *sides) | card.optional


def write(pack: Pack, *, omitted_adult: int | None = None) -> bytes:
    return write_values(pack, map(whole_card_value, pack.cards), omitted_adult=omitted_adult)


def write_values(
    pack: Pack, cards: Iterable[JSONObject], *, omitted_adult: int | None = None, side: str | None = None
) -> bytes:
    """Write the pack with `cards` in place of its own. `side` names the one side that they hold."""
    details = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "title": pack.title,
        "kind": pack.kind,
        "language": pack.language,
        "description": pack.description,
        "tags": pack.tags,
        "audience": pack.audience or None,
        "cover": asdict(pack.cover) if pack.cover else None,
        "license": pack.license,
        "authors": pack.authors,
        "version": pack.version,
        "omitted_adult": omitted_adult,
        "side": side,
    }
    head = "".join(f'  "{name}": {encode(value)},\n' for name, value in details.items() if value is not None)
    lines = ",".join(f"\n    {encode(card)}" for card in cards)
    return f'{{\n{head}  "cards": [{lines}\n  ]\n}}\n'.encode()
