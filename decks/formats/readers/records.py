"""The reader for JSON and YAML that is not a pack: lists of strings or records, at any depth."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from decks.formats.readers import column_names, column_roles, html, label_names, pack, sentences, tables
from decks.formats.readers.json_yaml import NumberedList, UnreadableLine
from decks.formats.readers.record_values import (
    SAMPLE_ITEMS,
    as_text,
    flatten,
    has_sentence_value,
    holds_cards,
    holds_prompts,
    is_branch,
    is_card_list,
    is_grid,
    is_group,
    is_keyed_record,
    is_metadata_key,
    is_record,
    is_tag_list,
    reads_as_card,
)
from decks.formats.rows import (
    MAX_COLUMNS,
    MAX_ROWS,
    Cell,
    ColumnRole,
    ImportNotice,
    Location,
    LocationUnit,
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


@dataclass(frozen=True, slots=True)
class ListContext:
    """What a list inherits from the objects around it."""

    groups: tuple[str, ...] = ()
    key: str = ""
    flags: tuple[tuple[str, str], ...] = ()
    tags: tuple[str, ...] = ()
    source: str = ""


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
    def is_tags(self) -> bool:
        return label_names.is_tag_list(self.context.key) and self.is_description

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
    search.ignored[:0] = [found.context.key for found in search.lists if id(found) not in chosen and not found.is_tags]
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
        context = with_labels(context, own | {key: item for key, item in branches.items() if is_tag_list(key, item)})
        groups = (*context.groups, own.pop(title)[:100]) if title else context.groups
        for key, item in branches.items():
            if isinstance(item, list) and is_metadata_key(key):
                groups += adult_labels(key, [label for label in item[:SAMPLE_ITEMS] if isinstance(label, str)])
        flags = list(context.flags)
        for name, cell in flatten(own):
            if column_roles.role_in_file(name) in column_names.FLAG_NAMES:
                flags += [(name, text) for text in ([cell] if isinstance(cell, str) else cell)]
            else:
                self.ignored += [name] if label_names.role_of(name) == ColumnRole.IGNORED else []
                groups += adult_labels(name, [cell] if isinstance(cell, str) else cell)
        context = entries.context = replace(context, groups=groups, flags=tuple(dict.fromkeys(flags)))
        if len(context.flags) > SAMPLE_ITEMS:
            raise too_many_values_error()
        if entries.items:
            self.lists.append(entries)
        for key, item in branches.items():
            named = groups if is_card_list(key) or is_metadata_key(key) else (*groups, key[:100])
            self.visit(item, replace(context, groups=named, key=key if isinstance(item, list) else ""))


def with_labels(context: ListContext, values: dict[str, Any]) -> ListContext:
    """The context with the tags and the source that a group's own keys give to its cards."""
    tags, sources = list(context.tags), []
    for name, cell in flatten(values):
        # A group's `type` says what sort of object it is, such as "deck".
        if (role := label_names.role_of(name)) == ColumnRole.TAGS and name != "type":
            tags += label_names.tags_in(name, cell)
        elif role == ColumnRole.SOURCE and isinstance(cell, str):
            sources.append(cell[:1000])
    return replace(context, tags=tuple(tags[:SAMPLE_ITEMS]), source=", ".join(sources[:3]) or context.source)


def adult_labels(key: str, labels: Sequence[str]) -> tuple[str, ...]:
    """The values of a group's own key that mark it as adult, as in `"level": "18+"` or `"tags": ["nsfw"]`."""
    # Several categories or levels are an index of the whole file.
    if len(labels) > 1 and column_names.normalize(key) not in ("tags", "labels", "keywords"):
        return ()
    test = column_names.has_adult_mark if column_names.is_remark(key) else column_names.is_adult_group
    found = (label for label in labels if test(label[:100]) or column_names.is_only_adult_mark(label))
    return tuple(label[:100] for label in found if not column_names.colour_of([label]))


def add_list(source: ParsedFile, found: CandidateList, part: str) -> None:
    start = len(source.rows)
    if all(isinstance(item, list) for _, item in found.items):
        lines = [tables.TableLine(number, list(map(as_text, row))) for number, row in found.items]
        table = tables.Table([line for line in lines if line.filled], found.unit, part, groups=found.context.groups)
        tables.add_table(source, table)
    else:
        add_items(source, found, part)
    for row in source.rows[start:]:
        row.tags, row.source = found.context.tags, found.context.source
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
