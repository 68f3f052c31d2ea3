"""Other people's JSON and YAML: strings or records, bare, wrapped or in groups."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

from decks.formats import packs
from decks.formats.readers import columns, markup, names, tables
from decks.formats.readers.trees import Numbered, Unreadable
from decks.formats.source import (
    MAX_COLUMNS,
    MAX_ROWS,
    Cell,
    Note,
    Place,
    Role,
    Row,
    Source,
    Typed,
    Unit,
    quoted,
    too_long,
    too_much,
    too_wide,
)
from decks.pack import MAX_CARDS, Kind, Pack, PackError, gettext_noop, tidy

GROUP_NAMES = ("name", "title", "category", "group", "label", "topic", "theme")
CHOICE_KEYS = ("label", "answer", "option", "choice", "name", "title")
LOOK = 50  # items of a list that decide what it is


@dataclass(frozen=True, slots=True)
class Context:
    """What a list inherits from the objects around it."""

    groups: tuple[str, ...] = ()
    key: str = ""
    flags: tuple[tuple[str, str], ...] = ()


@dataclass(slots=True)
class Found:
    """A list that may be of cards."""

    context: Context
    unit: Unit
    items: list[tuple[int, Any]] = field(default_factory=list)

    @property
    def is_labels(self) -> bool:
        texts = [item for _, item in self.items[:LOOK]]
        loose = all(not isinstance(text, dict | list | Unreadable) for text in texts)
        is_named = is_card_list(self.context.key) or names.colour_of([self.context.key])
        return loose and not is_named and not any(map(reads_as_card, texts))

    @property
    def is_description(self) -> bool:
        """Whether this is a list of tags, hints or the like, by its key and by how it reads."""
        return describes(self.context.key) and not is_prompts(self.context.key, [item for _, item in self.items[:LOOK]])

    @property
    def has_sentences(self) -> bool:
        items = [item for _, item in self.items[:LOOK]]
        return sum(reads_as_card(item) or is_wordy(item) for item in items) * 2 > len(items)


def read(value: object, form: Note, *, entities: bool = False) -> Source:
    if packs.is_pack(value):
        return packs.source_of(value)
    source = Source(form)
    search = Search()
    if isinstance(value, dict) and not is_record(value):
        source.details = details_of(value)
        value = {key: item for key, item in value.items() if key not in source.details}
    about = [source.details.get("title", ""), *source.details.get("tags", ())]
    context = Context(groups=tuple(filter(names.is_adult_group, about)))
    search.visit(value if isinstance(value, dict) and not is_record(value) else as_list(value), context)
    lists = lists_of_cards(search.lists)
    chosen = set(map(id, lists))
    search.ignored[:0] = [found.context.key for found in search.lists if id(found) not in chosen]
    for found in lists:
        part = " › ".join(found.context.groups) or found.context.key if len(lists) > 1 else ""
        add(source, found, tidy(part))
    if entities:
        decode_entities(source)
    if search.ignored:
        source.tell(gettext_noop("Keys that hold no cards were ignored: %(names)s."), names=quoted(search.ignored, 30))
    return source


def lists_of_cards(lists: list[Found]) -> list[Found]:
    """Those that read like cards. Failing that, any list of sentences whatever its key, and then any list of words."""
    likely = [found for found in lists if not found.is_description]
    return (
        [found for found in likely if not found.is_labels]
        or [found for found in lists if found.has_sentences]
        or likely
    )


def as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def details_of(value: dict[str, Any]) -> dict[str, Any]:
    """Those of a pack's details that the file has, and that are fit for one."""
    details: dict[str, Any] = {}
    for key in ("title", "description", "language", "kind", "license", "tags"):
        if key == "tags" and any(map(reads_as_card, as_list(value.get(key))[:LOOK])):
            continue
        if value.get(key) and len(str(value[key])) < 10_000:
            with suppress(PackError):
                detail = packs.details_of({key: value[key]})[key]
                Pack(**{"title": "-", "kind": Kind.PERSONAL, key: detail})
                details[key] = detail
    return details


def reads_as_card(value: object) -> bool:
    return isinstance(value, str) and columns.is_sentence(value)


def is_card_list(key: str) -> bool:
    return names.plain(key) in names.CARD_LISTS


def describes(key: str) -> bool:
    return names.plain(key) in names.ABOUT or names.role_of(key).endswith(("_choices", "_range"))


def is_prompts(key: str, items: list[Any]) -> bool:
    """Whether a list under a key such as `topics` holds whole sentences, and so cards and not their topics."""
    if names.is_remark(key) or names.plain(key) not in names.ABOUT:
        return False
    texts = [
        item if isinstance(item, str) else text_of(item) if isinstance(item, dict) else "" for item in items[:LOOK]
    ]
    return columns.share(columns.asks, texts) > 0.5 or (len(texts) > 1 and columns.share(columns.ends, texts) > 0.5)


def has_text(value: dict[str, Any]) -> bool:
    return any(
        names.role_of(key) == Role.STANDARD and (isinstance(item, str) or is_wording(key, item))
        for key, item in islice(value.items(), MAX_COLUMNS)
    )


def is_wording(key: str, value: object) -> bool:
    """A question in parts or in several languages, as in `"question": {"text": …}`."""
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
        return not describes(key) and (is_record(value) or is_group(value))
    if not isinstance(value, list):
        return False
    if is_card_list(key):
        return True
    if describes(key):
        return is_prompts(key, value) or any(isinstance(item, dict) and is_group(item) for item in value[:LOOK])
    return any(holds_cards("", item) or reads_as_card(item) or is_wordy(item) for item in value[:LOOK])


def is_wordy(value: object) -> bool:
    return isinstance(value, dict) and any(map(reads_as_card, islice(value.values(), LOOK)))


@dataclass(slots=True)
class Search:
    lists: list[Found] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)
    steps: int = 0

    def visit(self, value: dict[str, Any] | list[Any], context: Context) -> None:
        self.steps += len(value) + 1
        if self.steps > 3 * MAX_ROWS or len(self.lists) > MAX_CARDS:
            raise too_long()
        if isinstance(value, dict):
            self.visit_object(value, context)
            return
        found = Found(context, Unit.LINE if isinstance(value, Numbered) else Unit.ITEM)
        grid = is_grid(value)
        for number, item in zip(getattr(value, "lines", range(1, len(value) + 1)), value, strict=True):
            if (isinstance(item, dict) and is_group(item)) or (isinstance(item, list) and not grid):
                self.visit(item, context)
            else:
                if not found.items:
                    self.lists.append(found)
                found.items.append((number, item))

    def visit_object(self, value: dict[str, Any], context: Context) -> None:
        inner = {key: item for key, item in value.items() if isinstance(item, dict | list)}
        branches = {key: item for key, item in inner.items() if is_branch(key, item)}
        own = {key: item for key, item in value.items() if key not in branches}
        entries = Found(context, Unit.ITEM)
        # An object may also be a list whose keys are ids, or the questions themselves.
        lists = (key for key, item in branches.items() if isinstance(item, list) and not columns.asks(key))
        keyed = not any(not describes(key) or holds_cards(key, branches[key]) for key in lists)
        for number, (key, item) in enumerate(value.items(), 1):
            is_text = isinstance(item, str) and not names.is_known(key) and (key.isdigit() or reads_as_card(item))
            is_object = isinstance(item, dict) and (is_record(item) or is_entry(key, item, value))
            if columns.asks(key) and not holds_cards("", item):
                record = {"question": key, "choices" if isinstance(item, list) else "value": item}
                entries.items.append((number, record))
            elif is_object and names.is_adult_group(key):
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
            if isinstance(item, list) and describes(key):
                groups += adult_labels(key, [label for label in item[:LOOK] if isinstance(label, str)])
        flags = list(context.flags)
        for name, cell in flatten(own):
            if columns.role_in_file(name) in names.FLAGS:
                flags += [(name, text) for text in ([cell] if isinstance(cell, str) else cell)]
            else:
                self.ignored.append(name)
                groups += adult_labels(name, [cell] if isinstance(cell, str) else cell)
        context = entries.context = replace(context, groups=groups, flags=tuple(dict.fromkeys(flags)))
        if len(context.flags) > LOOK:
            raise too_much()
        if entries.items:
            self.lists.append(entries)
        for key, item in branches.items():
            named = groups if is_card_list(key) or describes(key) else (*groups, key[:100])
            self.visit(item, replace(context, groups=named, key=key if isinstance(item, list) else ""))


def adult_labels(key: str, labels: Sequence[str]) -> tuple[str, ...]:
    """Those of a group's own values that say it is for adults, as in `"level": "18+"` or `"tags": ["nsfw"]`."""
    # Several categories or levels are an index of the whole file.
    if len(labels) > 1 and names.plain(key) not in ("tags", "labels", "keywords"):
        return ()
    test = names.says_adult if names.is_remark(key) else names.is_adult_group
    found = (label for label in labels if test(label[:100]) or names.is_only_adult_mark(label))
    return tuple(label[:100] for label in found if not names.colour_of([label]))


def is_branch(key: str, value: dict[str, Any] | list[Any]) -> bool:
    if isinstance(value, list):
        return True
    if names.plain(key) in ("meta", "metadata", "info", "flags", "settings"):
        return False
    lists = not describes(key) and any(isinstance(item, list | dict) for item in value.values())
    return lists or is_group(value) or is_card_list(key) or sum(map(reads_as_card, islice(value.values(), LOOK))) > 1


def is_entry(key: str, item: dict[str, Any], parent: dict[str, Any]) -> bool:
    """A record under its id, whose text has a name that we do not know."""
    siblings = list(islice(parent.values(), 2))
    alike = len(siblings) > 1 and all(isinstance(other, dict) and other.keys() == item.keys() for other in siblings)
    return alike and any(map(str.isdigit, key[:50])) and is_wordy(item) and not is_group(item)


def is_grid(value: list[Any]) -> bool:
    """Rows of cells, as opposed to lists of questions."""
    if not value or not all(isinstance(row, list) for row in value):
        return False
    cells = [cell for row in value[:LOOK] for cell in row[:MAX_COLUMNS]]
    flat = not any(isinstance(cell, dict | list) for cell in cells)
    return flat and (all(len(row) == 2 for row in value) or not all(map(reads_as_card, cells)))


def text_of(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, dict):
        texts = (item for key, item in value.items() if names.role_of(key) == Role.STANDARD or key in CHOICE_KEYS)
        return text_of(next(texts, None)) or str(value)[:1000]
    return Typed(value) if isinstance(value, int | float) else "" if value is None else str(value)[:1000]


def flatten(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Cell]]:
    for key, value in record.items():
        name = prefix + key[:100]
        if isinstance(value, dict) and names.role_of(name).endswith("_choices"):
            value = list(value.values())
        if isinstance(value, dict) and names.role_of(name) not in names.FLAGS:
            yield from flatten(value, f"{name}.")
        elif isinstance(value, list):
            if texts := tuple(text for item in value if (text := text_of(item)).strip()):
                yield name, texts
        elif (text := text_of(value)).strip():
            yield name, text


def add(source: Source, found: Found, part: str) -> None:
    start = len(source.rows)
    if all(isinstance(item, list) for _, item in found.items):
        lines = [tables.Line(number, list(map(text_of, row))) for number, row in found.items]
        table = tables.Table([line for line in lines if line.filled], found.unit, part, groups=found.context.groups)
        tables.add(source, table)
    else:
        add_items(source, found, part)
    for name, text in found.context.flags:
        key = source.column(name, columns.role_in_file(name))
        for row in (row for row in source.rows[start:] if not row.label):
            own = row.cells.get(key, ())
            row.cells[key] = (*([own] if isinstance(own, str) else own), text)


def add_items(source: Source, found: Found, part: str) -> None:
    positions: dict[str, int] = {}
    records: list[dict[int, Cell]] = []
    for _, item in found.items:
        cells = flatten(item) if isinstance(item, dict) else ()
        records.append({positions.setdefault(name, len(positions)): cell for name, cell in cells})
        if len(positions) > MAX_COLUMNS:
            raise too_wide()
    keys = columns.named(source, list(positions), records)
    for (number, item), record in zip(found.items, records, strict=True):
        row = Row(
            Place(found.unit, number, part), {keys[at]: cell for at, cell in record.items()}, found.context.groups
        )
        if (
            not isinstance(item, dict)
            and (text := item.text if isinstance(item, Unreadable) else text_of(item)).strip()
        ):
            row.cells[source.column("text", Role.STANDARD)] = text
        if isinstance(item, Unreadable):
            row.problem = item.error
        elif isinstance(item, bool | list):
            row.problem = PackError(gettext_noop("There is no question here."), field="standard.text")
        source.add(row)


def decode_entities(source: Source) -> None:
    def decoded(texts: Sequence[str]) -> tuple[str, ...]:
        return tuple(map(markup.without_entities, texts))

    for row in source.rows:
        for key, cell in row.cells.items():
            if (plain := markup.without_entities(cell) if isinstance(cell, str) else decoded(cell)) != cell:
                row.cells[key] = plain
                source.tell(gettext_noop("HTML entities such as &amp; were decoded."))
