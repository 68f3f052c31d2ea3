"""Our own format. Each card has a line to itself, so that two exports compare well in `diff` and git."""

import json
from typing import Any

from decks.pack import Card, Pack, Side

FORMAT = "parlour-pack"
FORMAT_VERSION = 1

encode = json.JSONEncoder(ensure_ascii=False).encode


def side_value(side: Side) -> dict[str, Any]:
    value: dict[str, Any] = {"text": side.text}
    if side.choices:
        value["choices"] = list(side.choices)
    if side.range:
        value["range"] = list(side.range)
    return value


def card_value(card: Card) -> dict[str, Any]:
    value = {"id": card.id, "adult": card.adult, "standard": side_value(card.standard)}
    if card.extended:
        value["extended"] = side_value(card.extended)
    return value


def write(pack: Pack, *, omitted_adult: int | None = None) -> bytes:
    details = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "title": pack.title,
        "kind": pack.kind,
        "language": pack.language,
        "description": pack.description,
        "tags": pack.tags,
        "license": pack.license,
        "authors": pack.authors,
        "version": pack.version,
        "omitted_adult": omitted_adult,
    }
    head = "".join(f'  "{name}": {encode(value)},\n' for name, value in details.items() if value is not None)
    cards = ",".join(f"\n    {encode(card_value(card))}" for card in pack.cards)
    return f'{{\n{head}  "cards": [{cards}\n  ]\n}}\n'.encode()
