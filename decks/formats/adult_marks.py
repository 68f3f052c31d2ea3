"""Which rows are black by a name: that of a group, of a column, of a category, or one that the person gave."""

from collections.abc import Collection, Iterator, Mapping
from itertools import pairwise

from decks.formats.readers import names
from decks.formats.readers.columns import asks, share
from decks.formats.results import GROUP, Adjustments
from decks.formats.source import Role, Row, Source, as_list, short
from decks.pack import PackError, fold, gettext_noop

# Words that may well mean adult cards, but often do not.
SUGGESTIVE = frozenset({"dirty", "spicy", "naughty", "sexy", "sex", "kinky", "steamy", "erotic"})


def white_cards(source: Source, rows: Mapping[int, Row], roles: Mapping[str, Role]) -> set[int]:
    """The rows of a `white` list beside a `black` one. There, white cards are answers and black ones prompts."""
    colours = {index: names.colour_of(categories(source, row, roles)) for index, row in rows.items()}
    white = {index for index, colour in colours.items() if colour == "white"}
    cells = ((key, cell) for index in white for key, cell in rows[index].cells.items())
    texts = [text for key, cell in cells if roles[key] == Role.STANDARD for text in as_list(cell)]
    # White cards that ask something are family cards, beside adult ones.
    if not white or "black" not in colours.values() or share(asks, texts) > 0.3:
        return set()
    source.tell(gettext_noop("The black cards were read as prompts, not as 18+. The white ones were left out."))
    return white


def categories(source: Source, row: Row, roles: Mapping[str, Role], unread: Collection[str] = ()) -> list[str]:
    """The row's groups, and its short values in columns such as `category` or `tags`."""
    keys = (key for key in row.cells if roles[key] == Role.IGNORED and key not in unread)
    cells = (row.cells[key] for key in keys if not names.is_remark(source.columns[key].name))
    return [*row.groups, *(text for cell in cells for text in as_list(cell) if len(text) <= 40 and not asks(text))]


def by_name(
    source: Source, rows: Mapping[int, Row], roles: Mapping[str, Role], adjustments: Adjustments, *, prompts: bool
) -> set[int]:
    """The rows that the file itself calls adult. With `prompts`, "black" is only a colour."""
    unread = {key for name in adjustments.roles for key in source.keys_named(name)}
    found = set()
    marks: dict[str, None] = {}
    above = dict(categories_above(source, rows, roles, unread))
    for index, row in rows.items():
        for name in (*adult_names(source, row, roles, unread), *filter(None, [above.get(index)])):
            if not (prompts and names.colour_of([name])):
                found.add(index)
                marks[name] = None
        if not source.is_ours and any(map(names.has_adult_label, texts_of(row, roles))):
            found.add(index)
            source.tell(gettext_noop("Cards with a label such as NSFW or 18+ in their text were marked black."))
    for name in list(marks)[:12]:
        source.tell(gettext_noop("The cards under “%(name)s” were marked black."), name=short(name))
    return found


def categories_above(
    source: Source, rows: Mapping[int, Row], roles: Mapping[str, Role], unread: Collection[str]
) -> Iterator[tuple[int, str]]:
    """Each row under an adult category that is written once, beside its first row, as merged cells leave it."""
    for key, column in source.columns.items():
        if roles.get(key) != Role.IGNORED or key in unread or names.plain(column.name) not in names.SECTIONS:
            continue
        values = [" ".join(as_list(row.cells.get(key, ""))).strip() for row in rows.values()]
        if not any(values[:1]) or any(one and one == other for one, other in pairwise(values)):
            continue
        name, part = "", None
        for (index, row), value in zip(rows.items(), values, strict=True):
            if value or row.place.part != part:
                name, part = value, row.place.part
            elif names.is_adult_group(name):
                yield index, name


def texts_of(row: Row, roles: Mapping[str, Role]) -> Iterator[str]:
    return (text for key, cell in row.cells.items() if roles[key] in names.SIDES for text in as_list(cell))


def adult_names(source: Source, row: Row, roles: Mapping[str, Role], unread: Collection[str]) -> Iterator[str]:
    for depth, name in enumerate(categories(source, row, roles, unread), 1):
        # Under a title such as "SFW and NSFW", the sections say which is which.
        is_mixed = depth < len(row.groups) and names.says_safe(name)
        if names.is_adult_group(name) and not is_mixed:
            yield name
    for key in row.cells:
        if roles[key] in names.SIDES and names.says_adult(source.columns[key].name):
            yield source.columns[key].name


def by_choice(source: Source, rows: Mapping[int, Row], adjustments: Adjustments) -> set[int]:
    """The rows that the person marked. A mark that matches none is refused, since its cards would stay family cards."""
    if not adjustments.black:
        return set()
    wanted: dict[tuple[str, str], list[tuple[str, str]]] = {}
    for name, value in adjustments.black:
        for key in {*source.keys_named(name), name}:
            wanted.setdefault((key, fold(value)), []).append((name, value))
    keys = {key for key, _ in wanted}
    found, matched = set(), set()
    for index, row in rows.items():
        cells = ((key, cell) for key, cell in {**row.cells, GROUP: row.groups}.items() if key in keys)
        for pair in wanted.keys() & {(key, fold(text)) for key, cell in cells for text in as_list(cell)}:
            found.add(index)
            matched.update(wanted[pair])
    for name, value in sorted(adjustments.black - matched):
        message = gettext_noop("No row has “%(value)s” under “%(name)s”, so that would make no card black.")
        column = source.columns[name].name if name in source.columns else name
        raise PackError(message, field="black", value=short(value), name=short(column))
    return found


def report_doubts(source: Source, plain_rows: Collection[Row], roles: Mapping[str, Role]) -> None:
    """Points out a category of family cards that the person may want to make black."""
    for name in dict.fromkeys(name for row in plain_rows for name in categories(source, row, roles)):
        if SUGGESTIVE.intersection(names.plain(name).split()):
            source.tell(gettext_noop("The cards under “%(name)s” were not made black."), name=short(name))
            return
