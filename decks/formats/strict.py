"""JSON that a program sent: nothing about it is guessed, and a pack must say what it is."""

import json
from dataclasses import dataclass
from typing import Any

from decks.formats import reading
from decks.formats.results import Reading
from decks.formats.source import MAX_DEPTH
from decks.pack import PackError, gettext_noop


@dataclass(frozen=True, slots=True)
class Sent:
    reading: Reading
    without_black: bool  # it says that black cards were left out of it


def parse_json(data: bytes) -> Any:
    too_deep = PackError(gettext_noop("JSON may be nested %(limit)d levels deep at most."), limit=MAX_DEPTH)
    try:
        value = json.loads(data)
    except json.JSONDecodeError as error:
        message = gettext_noop("This is not valid JSON: see line %(line)d, column %(column)d.")
        raise PackError(message, line=error.lineno, column=error.colno) from None
    except ValueError:
        raise PackError(gettext_noop("This is not JSON in UTF-8, or holds a number that is too long.")) from None
    except RecursionError:
        raise too_deep from None
    level = [value]
    for _depth in range(MAX_DEPTH):
        level = [
            item
            for parent in level
            if isinstance(parent, dict | list)
            for item in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(item, dict | list)
        ]
    if level:
        raise too_deep
    return value


def read_pack(data: bytes) -> Sent:
    value = parse_json(data)
    return Sent(reading.read_pack(value), without_black=bool(value.get("omitted_adult")))
