"""Finding the rows to mark black by a name: a group's, a column's, a category's, or one that the user chose."""

from collections.abc import Collection, Iterator, Mapping

from decks.formats import labels
from decks.formats.import_result import GROUP_KEY, Adjustments
from decks.formats.readers import column_names, label_names
from decks.formats.readers.sentences import fraction, is_question
from decks.formats.rows import DESCRIPTIVE_ROLES, Cell, ColumnRole, ParsedFile, Row, as_list, truncate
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
    texts = []
    for key, cell in row.cells.items():
        name = source.columns[key].name
        if roles[key] not in DESCRIPTIVE_ROLES or key in unread or column_names.is_remark(name):
            continue
        if not label_names.is_tag_list(name):
            texts += as_list(cell)
        # In our own tables, a tag such as "black" does not overrule the card's own mark.
        elif not (ColumnRole.ADULT in map(roles.get, row.cells) and ColumnRole.ID in roles.values()):
            texts += label_names.tags_in(name, cell)
    return [*row.groups, *(text for text in texts if len(text) <= 40 and not is_question(text))]


def rows_marked_by_name(
    source: ParsedFile,
    rows: Mapping[int, Row],
    roles: Mapping[str, ColumnRole],
    adjustments: Adjustments,
    *,
    prompts: bool,
) -> set[int]:
    """The rows that the file itself calls adult. With `prompts`, "black" is only a colour."""
    unread = {key for name in adjustments.roles for key in source.keys_named(name) if roles[key] == ColumnRole.IGNORED}
    found = set()
    marks: dict[str, None] = {}
    sections = [key for key, role in roles.items() if role in DESCRIPTIVE_ROLES and key not in unread]
    above = {
        index: name
        for key in sections
        for index, name in labels.categories_above(source, rows, key)
        if column_names.is_adult_group(name)
    }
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
        values = {(key, fold(text)) for key, cell in cells for text in markable_values(source, key, cell)}
        for pair in wanted.keys() & values:
            found.add(index)
            matched.update(wanted[pair])
    for name, value in sorted(adjustments.black - matched):
        message = gettext_noop("No row has “%(value)s” under “%(name)s”, so that would make no card black.")
        column = source.columns[name].name if name in source.columns else name
        raise PackError(message, field="black", value=truncate(value), name=truncate(column))
    return found


def markable_values(source: ParsedFile, key: str, cell: Cell) -> list[str]:
    """What `--black` may name in a cell: the whole of it, or one of its tags."""
    return as_list(cell) + ([] if key == GROUP_KEY else label_names.values_in(source.columns[key].name, cell))


def warn_of_suggestive_names(source: ParsedFile, plain_rows: Collection[Row], roles: Mapping[str, ColumnRole]) -> None:
    """Adds a notice for the first category, such as "Spicy", that was not marked black but may deserve it."""
    for name in dict.fromkeys(name for row in plain_rows for name in categories(source, row, roles)):
        if SUGGESTIVE_WORDS.intersection(column_names.normalize(name).split()):
            source.add_notice(gettext_noop("The cards under “%(name)s” were not made black."), name=truncate(name))
            return
