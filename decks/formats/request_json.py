"""Parsing JSON from an API request or response. Unlike a file it must be UTF-8, and a pack must give its kind."""

from dataclasses import dataclass
from typing import Any

from decks.formats import reading
from decks.formats.import_result import ImportResult
from decks.formats.readers import json_yaml
from decks.pack import PackError, gettext_noop


@dataclass(frozen=True, slots=True)
class ParsedPack:
    reading: ImportResult
    without_black: bool  # its `omitted_adult` says that black cards were left out


def parse_json(data: bytes) -> Any:
    try:
        return json_yaml.parse_json(data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise PackError(gettext_noop("This is not JSON in UTF-8.")) from None


def read_pack(data: bytes) -> ParsedPack:
    value = parse_json(data)
    return ParsedPack(reading.read_pack(value), without_black=bool(value.get("omitted_adult")))
