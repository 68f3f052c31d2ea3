"""Describing a file's columns and groups, for the preview's options."""

from collections import Counter, defaultdict
from collections.abc import Collection

from decks.formats.import_result import GROUP_KEY, ColumnUse, Facet
from decks.formats.readers import column_names, label_names
from decks.formats.readers.sentences import is_question
from decks.formats.rows import Cell, ColumnRole, ParsedFile, Row, as_list, truncate

MAX_FACET_VALUES = 40
FACET_ROLES = (ColumnRole.IGNORED, ColumnRole.TAGS, ColumnRole.RATING)


def column_uses(source: ParsedFile, roles: dict[str, ColumnRole], plain_rows: list[Row]) -> tuple[ColumnUse, ...]:
    examples: dict[str, Cell] = {}
    for row in reversed(plain_rows[:200]):
        examples |= row.cells
    return tuple(
        ColumnUse(key, column.name, roles[key], truncate(", ".join(as_list(examples.get(key, "")))))
        for key, column in source.columns.items()
    )


def build_facets(
    source: ParsedFile,
    rows: Collection[Row],
    plain_rows: Collection[Row],
    roles: dict[str, ColumnRole],
    file_group: str,
) -> tuple[Facet, ...]:
    """The groups and the columns by whose values cards can be marked black. `plain_rows` are the family cards'."""
    family = set(map(id, plain_rows))
    seen: defaultdict[str, set[str]] = defaultdict(set)  # on family cards
    seen[GROUP_KEY] = {name for row in plain_rows for name in row.groups}
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    if groups := group_counts(rows, file_group):
        counts[GROUP_KEY] = groups
    for row in rows:
        for key, cell in row.cells.items():
            if roles[key] in FACET_ROLES and len(counts[key]) <= MAX_FACET_VALUES:
                values = list(dict.fromkeys(map(truncate, label_names.values_in(source.columns[key].name, cell))))
                counts[key].update(values)
                seen[key].update(values if id(row) in family else ())
    return tuple(
        Facet(
            key, "" if key == GROUP_KEY else source.columns[key].name, dict(found), frozenset(found.keys() - seen[key])
        )
        for key, found in counts.items()
        if (len(found) <= 5 * MAX_FACET_VALUES if key == GROUP_KEY else is_category_column(found))
    )


def group_counts(rows: Collection[Row], file_group: str) -> Counter[str]:
    """Count the cards in each group at any depth, skipping outer groups that hold every card or are black already."""
    counts = Counter(name for row in rows for name in dict.fromkeys(row.groups))
    inner = {row.groups[-1] for row in rows if row.groups}
    outer = {name for name, count in counts.items() if count < len(rows) and not column_names.is_adult_group(name)}
    return Counter(
        {name: count for name, count in counts.items() if name in inner or name in outer or name == file_group}
    )


def is_category_column(found: Counter[str]) -> bool:
    """Whether a column sorts its rows into a few kinds, rather than numbering or describing each."""
    serial = len(found) == found.total() and all(value.isdigit() for value in found)
    return 0 < len(found) <= MAX_FACET_VALUES and not serial and all(len(v) <= 40 and not is_question(v) for v in found)
