"""Finding the rows to mark black by a name: a group's, a column's, a category's, or one that the user chose."""

from collections.abc import Collection, Iterator, Mapping
from itertools import pairwise

from decks.formats.import_result import GROUP_KEY, Adjustments
from decks.formats.readers import column_names
from decks.formats.readers.sentences import fraction, is_question
from decks.formats.rows import ColumnRole, ParsedFile, Row, as_list, truncate
from decks.pack import PackError, fold, gettext_noop

# Words that may well mean adult cards, but often do not.
SUGGESTIVE_WORDS = frozenset({"dirty", "spicy", "naughty", "sexy", "sex", "kinky", "steamy", "erotic"})


def white_card_rows(source: ParsedFile, rows: Mapping[int, Row], roles: Mapping[str, ColumnRole]) -> set[int]:
    """The rows of a `white` list of answers beside a `black` list of prompts.

    In such a file, "black" does not mean adult, and the white rows are not cards.
    """
    colours = {index: column_names.colour_of(categories(source, row, roles)) for index, row in rows.items()}
    white = {index for index, colour in colours.items() if colour == "white"}
    cells = ((key, cell) for index in white for key, cell in rows[index].cells.items())
    texts = [text for key, cell in cells if roles[key] == ColumnRole.STANDARD for text in as_list(cell)]
    # If the white cards are questions, they are family cards and the black ones are adult.
    if not white or "black" not in colours.values() or fraction(is_question, texts) > 0.3:
        return set()
    source.add_notice(gettext_noop("The black cards were read as prompts, not as 18+. The white ones were left out."))
    return white


def categories(
    source: ParsedFile, row: Row, roles: Mapping[str, ColumnRole], unread: Collection[str] = ()
) -> list[str]:
    """The row's groups, and its short values in columns such as `category` or `tags`."""
    keys = (key for key in row.cells if roles[key] == ColumnRole.IGNORED and key not in unread)
    cells = (row.cells[key] for key in keys if not column_names.is_remark(source.columns[key].name))
    return [
        *row.groups,
        *(text for cell in cells for text in as_list(cell) if len(text) <= 40 and not is_question(text)),
    ]


def rows_marked_by_name(
    source: ParsedFile,
    rows: Mapping[int, Row],
    roles: Mapping[str, ColumnRole],
    adjustments: Adjustments,
    *,
    prompts: bool,
) -> set[int]:
    """The rows that the file itself calls adult. With `prompts`, "black" is only a colour."""
    unread = {key for name in adjustments.roles for key in source.keys_named(name)}
    found = set()
    marks: dict[str, None] = {}
    above = dict(categories_above(source, rows, roles, unread))
    for index, row in rows.items():
        for name in (*adult_names(source, row, roles, unread), *filter(None, [above.get(index)])):
            if not (prompts and column_names.colour_of([name])):
                found.add(index)
                marks[name] = None
        if not source.is_ours and any(map(column_names.has_adult_label, side_texts(row, roles))):
            found.add(index)
            source.add_notice(gettext_noop("Cards with a label such as NSFW or 18+ in their text were marked black."))
    for name in list(marks)[:12]:
        source.add_notice(gettext_noop("The cards under “%(name)s” were marked black."), name=truncate(name))
    return found


def categories_above(
    source: ParsedFile, rows: Mapping[int, Row], roles: Mapping[str, ColumnRole], unread: Collection[str]
) -> Iterator[tuple[int, str]]:
    """Yields the index and category of each row that inherits an adult category from a row above.

    Unmerging cells leaves a category like that, written only beside its first row.
    """
    for key, column in source.columns.items():
        if (
            roles.get(key) != ColumnRole.IGNORED
            or key in unread
            or column_names.normalize(column.name) not in column_names.SECTIONS
        ):
            continue
        values = [" ".join(as_list(row.cells.get(key, ""))).strip() for row in rows.values()]
        if not any(values[:1]) or any(one and one == other for one, other in pairwise(values)):
            continue
        name, part = "", None
        for (index, row), value in zip(rows.items(), values, strict=True):
            if value or row.place.part != part:
                name, part = value, row.place.part
            elif column_names.is_adult_group(name):
                yield index, name


def side_texts(row: Row, roles: Mapping[str, ColumnRole]) -> Iterator[str]:
    return (text for key, cell in row.cells.items() if roles[key] in column_names.SIDE_ROLES for text in as_list(cell))


def adult_names(
    source: ParsedFile, row: Row, roles: Mapping[str, ColumnRole], unread: Collection[str]
) -> Iterator[str]:
    for depth, name in enumerate(categories(source, row, roles, unread), 1):
        # Under a title such as "SFW and NSFW", the sections say which is which.
        is_mixed = depth < len(row.groups) and column_names.has_safe_mark(name)
        if column_names.is_adult_group(name) and not is_mixed:
            yield name
    for key in row.cells:
        if roles[key] in column_names.SIDE_ROLES and column_names.has_adult_mark(source.columns[key].name):
            yield source.columns[key].name


def rows_marked_by_user(source: ParsedFile, rows: Mapping[int, Row], adjustments: Adjustments) -> set[int]:
    """The rows that the user marked black.

    A mark that matches no row is refused, since the cards that it was meant for would stay family cards.
    """
    if not adjustments.black:
        return set()
    wanted: dict[tuple[str, str], list[tuple[str, str]]] = {}
    for name, value in adjustments.black:
        for key in {*source.keys_named(name), name}:
            wanted.setdefault((key, fold(value)), []).append((name, value))
    keys = {key for key, _ in wanted}
    found, matched = set(), set()
    for index, row in rows.items():
        cells = ((key, cell) for key, cell in {**row.cells, GROUP_KEY: row.groups}.items() if key in keys)
        for pair in wanted.keys() & {(key, fold(text)) for key, cell in cells for text in as_list(cell)}:
            found.add(index)
            matched.update(wanted[pair])
    for name, value in sorted(adjustments.black - matched):
        message = gettext_noop("No row has “%(value)s” under “%(name)s”, so that would make no card black.")
        column = source.columns[name].name if name in source.columns else name
        raise PackError(message, field="black", value=truncate(value), name=truncate(column))
    return found


def warn_of_suggestive_names(source: ParsedFile, plain_rows: Collection[Row], roles: Mapping[str, ColumnRole]) -> None:
    """Adds a notice for the first category, such as "Spicy", that was not marked black but may deserve it."""
    for name in dict.fromkeys(name for row in plain_rows for name in categories(source, row, roles)):
        if SUGGESTIVE_WORDS.intersection(column_names.normalize(name).split()):
            source.add_notice(gettext_noop("The cards under “%(name)s” were not made black."), name=truncate(name))
            return
