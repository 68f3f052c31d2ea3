"""JSON that a program sent, in a request or a reply. Unlike a file it is UTF-8, and a pack must say what it is."""

from dataclasses import dataclass
from typing import Any

from decks.formats import reading
from decks.formats.readers import trees
from decks.formats.results import Reading
from decks.pack import PackError, gettext_noop


@dataclass(frozen=True, slots=True)
class Sent:
    reading: Reading
    without_black: bool  # it says that black cards were left out of it


def parse_json(data: bytes) -> Any:
    try:
        return trees.parse_json(data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise PackError(gettext_noop("This is not JSON in UTF-8.")) from None


def read_pack(data: bytes) -> Sent:
    value = parse_json(data)
    return Sent(reading.read_pack(value), without_black=bool(value.get("omitted_adult")))
