"""Telling what one JSON or YAML value is, such as a card, a group of cards or metadata, and reading it as text."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from decks.formats.readers import column_names, label_names, sentences
from decks.formats.rows import MAX_COLUMNS, Cell, ColumnRole, NumericCell

CHOICE_KEYS = ("label", "answer", "option", "choice", "name", "title")
SAMPLE_ITEMS = 50  # how many of a list's items are examined to classify it


def reads_as_card(value: object) -> bool:
    return isinstance(value, str) and sentences.is_sentence(value)


def is_card_list(key: str) -> bool:
    return column_names.normalize(key) in column_names.CARD_LIST_NAMES


def is_metadata_key(key: str) -> bool:
    return column_names.normalize(key) in column_names.METADATA_LIST_NAMES or column_names.role_of(key).endswith(
        ("_choices", "_range")
    )


def holds_prompts(key: str, items: list[Any]) -> bool:
    """Whether a list under a key such as `topics` holds whole sentences, and so cards and not their topics."""
    if column_names.is_remark(key) or column_names.normalize(key) not in column_names.METADATA_LIST_NAMES:
        return False
    texts = [
        item if isinstance(item, str) else as_text(item) if isinstance(item, dict) else ""
        for item in items[:SAMPLE_ITEMS]
    ]
    return sentences.fraction(sentences.is_question, texts) > 0.5 or (
        len(texts) > 1 and sentences.fraction(sentences.has_end_mark, texts) > 0.5
    )


def has_text(value: dict[str, Any]) -> bool:
    return any(
        column_names.role_of(key) == ColumnRole.STANDARD and (isinstance(item, str) or is_nested_question(key, item))
        for key, item in islice(value.items(), MAX_COLUMNS)
    )


def is_nested_question(key: str, value: object) -> bool:
    """Whether the value is a question in parts or in several languages, as in `"question": {"text": …}`."""
    if not isinstance(value, dict) or key.lower().endswith("s") or len(value) > 30:
        return False
    return any(isinstance(item, str) and not name.isdigit() for name, item in value.items())


def is_record(value: dict[str, Any]) -> bool:
    lists = any(isinstance(item, list) and is_card_list(key) for key, item in islice(value.items(), MAX_COLUMNS))
    return has_text(value) and not lists


def is_group(value: dict[str, Any]) -> bool:
    return not is_record(value) and any(holds_cards(key, item) for key, item in islice(value.items(), MAX_COLUMNS))


def holds_cards(key: str, value: object) -> bool:
    if isinstance(value, dict):
        return not is_metadata_key(key) and (is_record(value) or is_group(value))
    if not isinstance(value, list):
        return False
    if is_card_list(key):
        return True
    if is_metadata_key(key):
        return holds_prompts(key, value) or any(
            isinstance(item, dict) and is_group(item) for item in value[:SAMPLE_ITEMS]
        )
    return any(
        holds_cards("", item) or reads_as_card(item) or has_sentence_value(item) for item in value[:SAMPLE_ITEMS]
    )


def has_sentence_value(value: object) -> bool:
    return isinstance(value, dict) and any(map(reads_as_card, islice(value.values(), SAMPLE_ITEMS)))


def is_tag_list(key: str, value: object) -> bool:
    """Whether a group's list holds its tags. Several categories or levels are an index of the whole file."""
    return label_names.is_tag_list(key) and isinstance(value, list) and not holds_cards(key, value)


def is_branch(key: str, value: dict[str, Any] | list[Any]) -> bool:
    if isinstance(value, list):
        return True
    if column_names.normalize(key) in ("meta", "metadata", "info", "flags", "settings"):
        return False
    lists = not is_metadata_key(key) and any(isinstance(item, list | dict) for item in value.values())
    return (
        lists
        or is_group(value)
        or is_card_list(key)
        or sum(map(reads_as_card, islice(value.values(), SAMPLE_ITEMS))) > 1
    )


def is_keyed_record(key: str, item: dict[str, Any], parent: dict[str, Any]) -> bool:
    """Whether the item is a record keyed by its id, with its text under an unknown name."""
    siblings = list(islice(parent.values(), 2))
    alike = len(siblings) > 1 and all(isinstance(other, dict) and other.keys() == item.keys() for other in siblings)
    return alike and any(map(str.isdigit, key[:50])) and has_sentence_value(item) and not is_group(item)


def is_grid(value: list[Any]) -> bool:
    """Whether a list of lists is a table's rows, and not several lists of questions."""
    if not value or not all(isinstance(row, list) for row in value):
        return False
    cells = [cell for row in value[:SAMPLE_ITEMS] for cell in row[:MAX_COLUMNS]]
    flat = not any(isinstance(cell, dict | list) for cell in cells)
    return flat and (all(len(row) == 2 for row in value) or not all(map(reads_as_card, cells)))


def as_text(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, dict):
        texts = (
            item
            for key, item in value.items()
            if column_names.role_of(key) == ColumnRole.STANDARD or key in CHOICE_KEYS
        )
        return as_text(next(texts, None)) or str(value)[:1000]
    return NumericCell(value) if isinstance(value, int | float) else "" if value is None else str(value)[:1000]


def flatten(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Cell]]:
    for key, value in record.items():
        name = prefix + key[:100]
        if isinstance(value, dict) and column_names.role_of(name).endswith("_choices"):
            value = list(value.values())
        if isinstance(value, dict) and column_names.role_of(name) not in column_names.FLAG_NAMES:
            yield from flatten(value, f"{name}.")
        elif isinstance(value, list):
            if texts := tuple(text for item in value if (text := as_text(item)).strip()):
                yield name, texts
        elif (text := as_text(value)).strip():
            yield name, text
