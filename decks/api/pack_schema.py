"""The JSON Schema of a pack. The OpenAPI document has the same definitions."""

from dataclasses import Field
from typing import Any

from decks import covers, pack
from decks.formats.readers.pack import FORMAT, FORMAT_VERSION
from decks.kinds import DECK_KINDS

Schema = dict[str, Any]

OPTIONAL_FIELD_DETAILS: dict[str, Schema] = {
    "tags": {"description": "In lower case. Left out when empty.", "maxItems": pack.MAX_TAGS},
    "source": {"description": "Whom or where the card is from. Left out when empty."},
}


def string_schema(max_length: int, min_length: int = 0, **more: Any) -> Schema:
    return {"type": "string", "maxLength": max_length, **({"minLength": min_length} if min_length else {}), **more}


def optional_field_schema(declared: Field[Any]) -> Schema:
    text = string_schema(declared.metadata["max_length"])
    schema = text if declared.default == "" else {"type": "array", "items": text}
    return schema | OPTIONAL_FIELD_DETAILS.get(declared.name, {})


def cover_schema() -> Schema:
    """The names are examples and not an `enum`, since a pack with an unknown one is still read."""
    parts = {"colour": covers.COLOURS, "pattern": covers.PATTERNS, "emblem": covers.EMBLEMS}
    return {
        "description": "Left out until its author picks one. One with an unknown name is ignored, with a warning.",
        "type": ["object", "null"],
        "required": list(parts),
        "properties": {part: {"type": "string", "examples": list(names)} for part, names in parts.items()},
    }


def definitions(base: str) -> dict[str, Schema]:
    """The schemas of a pack, a card and a side. `base` is the prefix of the `$ref`s between them."""
    side = {
        "type": "object",
        "required": ["text"],
        "properties": {
            "text": string_schema(pack.MAX_TEXT, 1),
            "choices": {
                "description": "Only in a personal pack.",
                "type": "array",
                "items": string_schema(pack.MAX_CHOICE),
                "maxItems": pack.MAX_CHOICES,
            },
            "range": {
                "description": "Only in a number pack: the span of usual answers, the lower end first.",
                "type": "array",
                "items": {"type": "number", "minimum": 0, "exclusiveMaximum": pack.MAX_NUMBER},
                "minItems": 2,
                "maxItems": 2,
            },
        },
    }
    card = {
        "type": "object",
        "required": ["standard"],
        "properties": {
            "id": {
                "description": "Unique in its pack, and kept through edits, versions, forks and round trips.",
                "type": "string",
                "pattern": f"^{pack.CARD_ID.pattern}$",
            },
            "adult": {"description": "Marks a black card. It covers both sides.", "type": "boolean"},
            "standard": {"$ref": f"{base}Side"},
            "extended": {"$ref": f"{base}Side"},
            **{name: optional_field_schema(declared) for name, declared in pack.OPTIONAL_FIELDS.items()},
        },
    }
    whole = {
        "type": "object",
        "required": ["title", "kind", "cards"],
        "properties": {
            "format": {"type": "string", "const": FORMAT},
            "format_version": {"type": "integer", "minimum": 1, "maximum": FORMAT_VERSION},
            "title": string_schema(pack.MAX_TITLE, 1),
            "kind": {"type": "string", "enum": list(DECK_KINDS)},
            "language": {"type": "string", "pattern": f"^{pack.LANGUAGE.pattern}$"},
            "description": string_schema(pack.MAX_DESCRIPTION),
            "tags": {"type": "array", "items": string_schema(pack.MAX_TAG), "maxItems": pack.MAX_TAGS},
            "audience": {
                "description": "Whom it suits. Left out when empty.",
                "type": "array",
                "items": {"type": "string", "enum": [each.value for each in pack.Audience]},
            },
            "cover": cover_schema(),
            "license": {"type": "string", "enum": [license.value for license in pack.License]},
            "authors": {"type": "array", "items": string_schema(150)},
            "version": {"type": "integer", "minimum": 1},
            "omitted_adult": {"description": "How many black cards were left out.", "type": "integer", "minimum": 0},
            "side": {
                "description": "In an export of one side: which side each card’s `standard` is.",
                "type": "string",
                "enum": ["standard", "extended"],
            },
            "cards": {"type": "array", "items": {"$ref": f"{base}Card"}, "maxItems": pack.MAX_CARDS},
        },
    }
    return {"Pack": whole, "Card": card, "Side": side}


def document() -> Schema:
    parts = definitions("#/$defs/")
    head = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "Parlour pack"}
    return head | parts.pop("Pack") | {"$defs": parts}
