"""The reader for JSON and YAML that is not a pack: lists of strings or records, at any depth."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

from decks.formats.readers import column_names, column_roles, html, pack, sentences, tables
from decks.formats.readers.json_yaml import NumberedList, UnreadableLine
from decks.formats.rows import (
    MAX_COLUMNS,
    MAX_ROWS,
    Cell,
    ColumnRole,
    ImportNotice,
    Location,
    LocationUnit,
    NumericCell,
    ParsedFile,
    Row,
    join_quoted,
    too_many_columns_error,
    too_many_rows_error,
    too_many_values_error,
)
from decks.kinds import DEFAULT_KIND
from decks.pack import MAX_CARDS, Kind, Pack, PackError, gettext_noop, tidy

GROUP_NAMES = ("name", "title", "category", "group", "label", "topic", "theme")
CHOICE_KEYS = ("label", "answer", "option", "choice", "name", "title")
SAMPLE_ITEMS = 50  # how many of a list's items are examined to classify it


@dataclass(frozen=True, slots=True)
class ListContext:
    """What a list inherits from the objects around it."""

    groups: tuple[str, ...] = ()
    key: str = ""
    flags: tuple[tuple[str, str], ...] = ()


@dataclass(slots=True)
class CandidateList:
    """A list that may hold cards."""

    context: ListContext
    unit: LocationUnit
    items: list[tuple[int, Any]] = field(default_factory=list)

    @property
    def is_labels(self) -> bool:
        texts = [item for _, item in self.items[:SAMPLE_ITEMS]]
        loose = all(not isinstance(text, dict | list | UnreadableLine) for text in texts)
        is_named = is_card_list(self.context.key) or column_names.colour_of([self.context.key])
        return loose and not is_named and not any(map(reads_as_card, texts))

    @property
    def is_description(self) -> bool:
        """Whether this is a list of tags, hints or the like, by its key and by how it reads."""
        return is_metadata_key(self.context.key) and not holds_prompts(
            self.context.key, [item for _, item in self.items[:SAMPLE_ITEMS]]
        )

    @property
    def has_sentences(self) -> bool:
        items = [item for _, item in self.items[:SAMPLE_ITEMS]]
        return sum(reads_as_card(item) or has_sentence_value(item) for item in items) * 2 > len(items)


def read(value: object, form: ImportNotice, *, entities: bool = False) -> ParsedFile:
    if pack.is_pack(value):
        return pack.read(value)
    source = ParsedFile(form)
    search = ListFinder()
    if isinstance(value, dict) and not is_record(value):
        source.details = read_valid_details(value)
        value = {key: item for key, item in value.items() if key not in source.details}
    about = [source.details.get("title", ""), *source.details.get("tags", ())]
    context = ListContext(groups=tuple(filter(column_names.is_adult_group, about)))
    search.visit(value if isinstance(value, dict) and not is_record(value) else as_list(value), context)
    lists = choose_card_lists(search.lists)
    chosen = set(map(id, lists))
    search.ignored[:0] = [found.context.key for found in search.lists if id(found) not in chosen]
    for found in lists:
        part = " › ".join(found.context.groups) or found.context.key if len(lists) > 1 else ""
        add_list(source, found, tidy(part))
    if entities:
        decode_entities(source)
    if search.ignored:
        source.add_notice(
            gettext_noop("Keys that hold no cards were ignored: %(names)s."), names=join_quoted(search.ignored, 30)
        )
    return source


def choose_card_lists(lists: list[CandidateList]) -> list[CandidateList]:
    """The lists that look like cards, or else any lists of sentences, or else any that are not metadata."""
    likely = [found for found in lists if not found.is_description]
    return (
        [found for found in likely if not found.is_labels]
        or [found for found in lists if found.has_sentences]
        or likely
    )


def as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def read_valid_details(value: dict[str, Any]) -> dict[str, Any]:
    """The pack details, such as the title, that the file has valid values for."""
    details: dict[str, Any] = {}
    for key in ("title", "description", "language", "kind", "license", "tags"):
        if key == "tags" and any(map(reads_as_card, as_list(value.get(key))[:SAMPLE_ITEMS])):
            continue
        if value.get(key) and len(str(value[key])) < 10_000:
            with suppress(PackError):
                detail = pack.read_details({key: value[key]})[key]
                Pack(**{"title": "-", "kind": Kind(DEFAULT_KIND.key), key: detail})
                details[key] = detail
    return details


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


@dataclass(slots=True)
class ListFinder:
    lists: list[CandidateList] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)
    steps: int = 0

    def visit(self, value: dict[str, Any] | list[Any], context: ListContext) -> None:
        self.steps += len(value) + 1
        if self.steps > 3 * MAX_ROWS or len(self.lists) > MAX_CARDS:
            raise too_many_rows_error()
        if isinstance(value, dict):
            self.visit_object(value, context)
            return
        found = CandidateList(context, LocationUnit.LINE if isinstance(value, NumberedList) else LocationUnit.ITEM)
        grid = is_grid(value)
        for number, item in zip(getattr(value, "lines", range(1, len(value) + 1)), value, strict=True):
            if (isinstance(item, dict) and is_group(item)) or (isinstance(item, list) and not grid):
                self.visit(item, context)
            else:
                if not found.items:
                    self.lists.append(found)
                found.items.append((number, item))

    def visit_object(self, value: dict[str, Any], context: ListContext) -> None:
        inner = {key: item for key, item in value.items() if isinstance(item, dict | list)}
        branches = {key: item for key, item in inner.items() if is_branch(key, item)}
        own = {key: item for key, item in value.items() if key not in branches}
        entries = CandidateList(context, LocationUnit.ITEM)
        # An object may also be a list whose keys are ids, or the questions themselves.
        lists = (key for key, item in branches.items() if isinstance(item, list) and not sentences.is_question(key))
        keyed = not any(not is_metadata_key(key) or holds_cards(key, branches[key]) for key in lists)
        for number, (key, item) in enumerate(value.items(), 1):
            is_text = (
                isinstance(item, str) and not column_names.is_known(key) and (key.isdigit() or reads_as_card(item))
            )
            is_object = isinstance(item, dict) and (is_record(item) or is_keyed_record(key, item, value))
            if sentences.is_question(key) and not holds_cards("", item):
                record = {"question": key, "choices" if isinstance(item, list) else "value": item}
                entries.items.append((number, record))
            elif is_object and column_names.is_adult_group(key):
                branches[key] = [item]
                own.pop(key, None)
                continue
            elif is_object or (keyed and is_text):
                entries.items.append((number, item))
            else:
                continue
            own.pop(key, None)
            branches.pop(key, None)
        title = next((key for key in GROUP_NAMES if isinstance(own.get(key), str)), None)
        groups = (*context.groups, own.pop(title)[:100]) if title else context.groups
        for key, item in branches.items():
            if isinstance(item, list) and is_metadata_key(key):
                groups += adult_labels(key, [label for label in item[:SAMPLE_ITEMS] if isinstance(label, str)])
        flags = list(context.flags)
        for name, cell in flatten(own):
            if column_roles.role_in_file(name) in column_names.FLAG_NAMES:
                flags += [(name, text) for text in ([cell] if isinstance(cell, str) else cell)]
            else:
                self.ignored.append(name)
                groups += adult_labels(name, [cell] if isinstance(cell, str) else cell)
        context = entries.context = replace(context, groups=groups, flags=tuple(dict.fromkeys(flags)))
        if len(context.flags) > SAMPLE_ITEMS:
            raise too_many_values_error()
        if entries.items:
            self.lists.append(entries)
        for key, item in branches.items():
            named = groups if is_card_list(key) or is_metadata_key(key) else (*groups, key[:100])
            self.visit(item, replace(context, groups=named, key=key if isinstance(item, list) else ""))


def adult_labels(key: str, labels: Sequence[str]) -> tuple[str, ...]:
    """The values of a group's own key that mark it as adult, as in `"level": "18+"` or `"tags": ["nsfw"]`."""
    # Several categories or levels are an index of the whole file.
    if len(labels) > 1 and column_names.normalize(key) not in ("tags", "labels", "keywords"):
        return ()
    test = column_names.has_adult_mark if column_names.is_remark(key) else column_names.is_adult_group
    found = (label for label in labels if test(label[:100]) or column_names.is_only_adult_mark(label))
    return tuple(label[:100] for label in found if not column_names.colour_of([label]))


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


def add_list(source: ParsedFile, found: CandidateList, part: str) -> None:
    start = len(source.rows)
    if all(isinstance(item, list) for _, item in found.items):
        lines = [tables.TableLine(number, list(map(as_text, row))) for number, row in found.items]
        table = tables.Table([line for line in lines if line.filled], found.unit, part, groups=found.context.groups)
        tables.add_table(source, table)
    else:
        add_items(source, found, part)
    for name, text in found.context.flags:
        key = source.column(name, column_roles.role_in_file(name))
        for row in (row for row in source.rows[start:] if not row.label):
            own = row.cells.get(key, ())
            row.cells[key] = (*([own] if isinstance(own, str) else own), text)


def add_items(source: ParsedFile, found: CandidateList, part: str) -> None:
    positions: dict[str, int] = {}
    records: list[dict[int, Cell]] = []
    for _, item in found.items:
        cells = flatten(item) if isinstance(item, dict) else ()
        records.append({positions.setdefault(name, len(positions)): cell for name, cell in cells})
        if len(positions) > MAX_COLUMNS:
            raise too_many_columns_error()
    keys = column_roles.add_named_columns(source, list(positions), records)
    for (number, item), record in zip(found.items, records, strict=True):
        row = Row(
            Location(found.unit, number, part), {keys[at]: cell for at, cell in record.items()}, found.context.groups
        )
        if (
            not isinstance(item, dict)
            and (text := item.text if isinstance(item, UnreadableLine) else as_text(item)).strip()
        ):
            row.cells[source.column("text", ColumnRole.STANDARD)] = text
        if isinstance(item, UnreadableLine):
            row.problem = item.error
        elif isinstance(item, bool | list):
            row.problem = PackError(gettext_noop("There is no question here."), field="standard.text")
        source.add(row)


def decode_entities(source: ParsedFile) -> None:
    def decoded(texts: Sequence[str]) -> tuple[str, ...]:
        return tuple(map(html.unescape_entities, texts))

    for row in source.rows:
        for key, cell in row.cells.items():
            if (plain := html.unescape_entities(cell) if isinstance(cell, str) else decoded(cell)) != cell:
                row.cells[key] = plain
                source.add_notice(gettext_noop("HTML entities such as &amp; were decoded."))
