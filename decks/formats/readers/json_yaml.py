"""Parsing JSON, JSON Lines and YAML into lists and dictionaries, within the size limits."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from decks.formats.readers import column_names, lines
from decks.formats.rows import (
    MAX_CELLS,
    MAX_DEPTH,
    MAX_ROWS,
    ColumnRole,
    NumericCell,
    too_many_rows_error,
    too_many_values_error,
    truncate,
)
from decks.pack import PackError, gettext_noop

STRING = r'"(?:[^"\\\n]++|\\.)*+"?'
COMMENT = r"//.*|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?"
LENIENT_SYNTAX = re.compile(rf"({STRING})|{COMMENT}|,(?=\s*+[\]}}])")
JSON_START = re.compile(rf'(?:\s++|{COMMENT})*+(?:(?:\[\s*+)?\{{\s*+["}}/]|\[\s*+(?:["\[/]|\]\s*+\Z|\Z))')
YAML_START = re.compile(
    r"""(?:\s*+#.*\n)*+\s*+(?:%YAML|- - |['"]?\d+['"]?: .*\n['"]\d)|(?:\[\s*+)?[\[{]\s*+(?:'|\w+:)"""
)
YAML_NESTING = re.compile(r"^[^\s#-].{0,60}:[ \t]*\n\s*?(?: +[\w-]+:\s|[ ]*- )|^ *- \w+:.*\n +\w+:\s", re.MULTILINE)
YAML_QUOTES = re.compile(r"""^- (["']).*\1(?: +#.*)?$""", re.MULTILINE)
NUMBER = re.compile(r"-?\d{1,20}(\.\d{1,20})?")
# YAML parses far more slowly than JSON. A deck of 10,000 of the fullest cards has fewer nodes than this.
MAX_NODES = 350_000


class NumberedList(list[Any]):
    """A list that knows the line on which each item starts."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: list[int] = []

    def add(self, item: object, line: int) -> None:
        if len(self) >= MAX_ROWS:
            raise too_many_rows_error()
        self.append(item)
        self.lines.append(line)


@dataclass(frozen=True, slots=True)
class UnreadableLine:
    """Stands in for a line that did not parse."""

    text: str
    error: PackError


def too_deep_error() -> PackError:
    return PackError(gettext_noop("This file is nested more than %(limit)d levels deep."), limit=MAX_DEPTH)


def dict_keeping_duplicates(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """A dict in which the last of duplicate keys wins.

    Earlier values are kept under other names, so that they can be read or reported.
    """
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found and found[key] != value:
            found[f"{key} ({len(found)})"] = found.pop(key)
        found[key] = value
    return found


def check_depth(value: object) -> None:
    level = [value]
    for _ in range(MAX_DEPTH + 1):
        if not (level := [item for item in level if isinstance(item, dict | list)]):
            return
        if any(isinstance(item, list) and len(item) > MAX_ROWS for item in level):
            raise too_many_rows_error()
        level = [inner for item in level for inner in (item.values() if isinstance(item, dict) else item)]
    raise too_deep_error()


# JSON


def is_json(text: str) -> bool:
    return bool(JSON_START.match(text))


def loads(text: str) -> object:
    try:
        return json.loads(text, object_pairs_hook=dict_keeping_duplicates, strict=False)
    except RecursionError:
        raise too_deep_error() from None
    except json.JSONDecodeError:
        raise
    except ValueError:
        raise PackError(gettext_noop("This file holds a number with thousands of digits.")) from None


def parse_json(text: str) -> object:
    """Parses one JSON document, allowing comments and trailing commas, or else JSON Lines."""
    if sum(map(text.count, ",[{")) > MAX_CELLS:
        bare, strings = re.subn(STRING, "", text, count=MAX_CELLS)
        if strings == MAX_CELLS or sum(map(bare.count, ",[{")) > MAX_CELLS:
            raise too_many_values_error()
    try:
        value = loads(text)
    except json.JSONDecodeError as error:
        value = parse_loosely(text, error)
    check_depth(value)
    return value


def to_strict_json(text: str) -> str:
    """Removes comments and trailing commas."""
    return LENIENT_SYNTAX.sub(lambda found: found[1] or "", text)


def parse_loosely(text: str, error: json.JSONDecodeError) -> object:
    if text.count('"') + text.count("/") < 2 * MAX_CELLS:
        with suppress(json.JSONDecodeError):
            return loads(to_strict_json(text))
    if (rows := json_lines(text)) is not None:
        return rows
    if error.msg == "Extra data":
        with suppress(json.JSONDecodeError):
            return loads("[" + re.sub(r"(?m)^([}\]])(?=\s*+[{\[])", r"\1,", text) + "]")
    message = gettext_noop("This is not valid JSON: something is wrong at line %(line)d, column %(column)d.")
    raise PackError(message, line=error.lineno, column=error.colno)


def json_lines(text: str) -> NumberedList | None:
    starts = [row[:1] for row in text[:20_000].split("\n") if row.strip()]
    if len(starts) < 2 or sum(start in '{["' for start in starts) * 2 <= len(starts) or text.lstrip()[1:2] == "\n":
        return None
    rows = NumberedList()
    for number, row in lines.numbered_lines_within_limit(text):
        if row.lstrip().startswith(("//", "#")):
            continue
        try:
            rows.add(loads((to_strict_json(row) if len(row) < 20_000 else row).strip("\ufeff\x1e, \t")), number)
        except json.JSONDecodeError as error:
            message = gettext_noop("This line is not valid JSON: something is wrong at column %(column)d.")
            rows.add(UnreadableLine(row, PackError(message, column=error.colno)), number)
    return rows if sum(isinstance(row, UnreadableLine) for row in rows) * 2 <= len(rows) else None


# YAML


def is_yaml(text: str) -> bool:
    """Whether the text looks like YAML.

    A plain list of dashes counts only if it quotes an item, since it otherwise reads just as well as lines.
    """
    sample = text[:20_000]
    if re.search(r"^#{2,6} |\]\(|\*\*\w", sample, re.MULTILINE) and not has_structure(sample):
        return False
    keyed = any(map(column_names.is_known, re.findall(r"(?m)^- (\w+): ", sample)[:5]))
    return keyed or bool(YAML_START.match(sample) or YAML_NESTING.search(sample) or YAML_QUOTES.search(sample))


def is_flat(value: dict[str, Any]) -> bool:
    return not any(
        isinstance(item, dict | list) or key.isdigit() or column_names.is_known(key) for key, item in value.items()
    )


def has_structure(text: str) -> bool:
    """Whether reading the text line by line would make cards of keys."""
    return bool(re.search(r"(?m)^ *(?:- )?[\w-]+:.*\n +[\w-]+:\s", text[:20_000]))


@dataclass(slots=True)
class OpenCollection:
    """A YAML list or mapping that is still being parsed."""

    items: NumberedList
    is_mapping: bool
    line: int
    anchor: str | None
    nodes_before: int


def parse_yaml(text: str) -> object:
    """Parses YAML, keeping every scalar as text. An alias counts towards the limits at its expanded size."""
    import yaml

    try:
        documents = build_documents(yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)), text)
    except (yaml.YAMLError, UnicodeError) as error:
        if "depth" in str(getattr(error, "problem", "")):  # libyaml looks ahead, and may meet its own limit first
            raise too_deep_error() from None
        mark = getattr(error, "problem_mark", None)
        message = gettext_noop("This is not valid YAML: something is wrong at line %(line)d.")
        raise MalformedYAML(message, line=mark.line + 1 if mark else 1) from None
    value = documents[0] if len(documents) == 1 else documents
    check_depth(value)
    return value


class MalformedYAML(PackError):
    """The text is not valid YAML, though it may still be readable as plain lines."""


def build_documents(events: Iterable[Any], text: str) -> NumberedList:
    stack = [OpenCollection(NumberedList(), False, 0, None, 0)]
    anchors: dict[str, tuple[object, int]] = {}
    nodes = 0
    for event in events:
        kind, line, before = type(event).__name__, event.start_mark.line + 1, nodes
        if kind == "ScalarEvent":
            value, anchor, nodes = (
                scalar_value(event, text, stack[-1]),
                event.anchor,
                nodes + 1 + len(event.value) // 300,
            )
        elif kind in ("SequenceStartEvent", "MappingStartEvent"):
            if len(stack) > MAX_DEPTH:
                raise too_deep_error()
            stack.append(OpenCollection(NumberedList(), kind == "MappingStartEvent", line, event.anchor, nodes))
            nodes += 1
            continue
        elif kind in ("SequenceEndEvent", "MappingEndEvent"):
            done = stack.pop()
            value = as_mapping(done) if done.is_mapping else rejoin_colon_sentences(done.items)
            anchor, line, before = done.anchor, done.line, done.nodes_before
        elif kind == "AliasEvent":
            if event.anchor not in anchors:
                message = gettext_noop("Line %(line)d refers to “%(name)s”, which the file has not defined.")
                raise MalformedYAML(message, line=line, name=truncate(event.anchor))
            value, size = anchors[event.anchor]
            anchor, nodes = None, nodes + size
        else:
            continue
        if nodes > MAX_NODES:
            raise too_many_values_error()
        if anchor:
            anchors[anchor] = value, nodes - before
        stack[-1].items.add(value, line)
    return stack[0].items


def scalar_value(event: Any, text: str, parent: OpenCollection) -> object:
    value: str = event.value
    if event.style:
        return value
    # YAML would end `your #1 fear` at the hash.
    if value and (rest := re.compile(r" +#[^\s#].*").match(text, event.end_mark.index)):
        value += rest[0]
    if value in ("", "~") or (parent.is_mapping and value == "null"):
        return None
    return NumericCell(value) if NUMBER.fullmatch(value) else value


def rejoin_colon_sentences(items: NumberedList) -> NumberedList:
    """Restores sentences such as `- Be honest: who cuts your hair?`, which YAML parses as one-key mappings."""
    pairs = {at: next(iter(item.items())) for at, item in enumerate(items) if isinstance(item, dict) and len(item) == 1}
    varied = any(isinstance(item, str) for item in items) or len({key for key, _ in pairs.values()}) > 1
    for at, (key, value) in pairs.items():
        if isinstance(value, str) and column_names.role_of(key) != ColumnRole.STANDARD and (varied or " " in key):
            items[at] = f"{key}: {value}"
    return items


def as_mapping(done: OpenCollection) -> object:
    pairs = [(key if isinstance(key, str) else "", value) for key, value in zip(*[iter(done.items)] * 2, strict=True)]
    found = dict_keeping_duplicates(pair for pair in pairs if pair[0] != "<<")
    for merged in (value for key, value in pairs if key == "<<"):
        for inherited in merged if isinstance(merged, list) else [merged]:
            if isinstance(inherited, dict):
                found |= {key: value for key, value in inherited.items() if key not in found}
    return found
