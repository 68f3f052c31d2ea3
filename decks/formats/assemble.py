"""Building cards from parsed rows: applies column roles, collects bad rows, merges repeats and reports omissions."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from decks.formats import adult_marks, facets, labels, non_cards
from decks.formats.card_building import (
    FLAG_ROLES,
    SIDES,
    TextsByRole,
    build_card,
    check_values,
    fields_from_texts,
    is_black,
    texts_from_fields,
    texts_from_row,
)
from decks.formats.import_result import GROUP_KEY, Adjustments, BadRow, ImportResult
from decks.formats.numbers import NumberParser
from decks.formats.readers import column_names, label_names
from decks.formats.readers.sentences import is_sentence
from decks.formats.repeats import UniqueCards, format_place
from decks.formats.rows import (
    CardPart,
    ColumnRole,
    Location,
    ParsedFile,
    Row,
    as_list,
    join_quoted,
    join_truncated,
    truncate,
)
from decks.kinds import DEFAULT_KIND, first_kind_with
from decks.kinds.base import RANGE
from decks.pack import MAX_CARDS, Kind, Pack, PackError, check_deck_size, gettext_noop

RANGE_ROLES = frozenset(role for role in ColumnRole if role.endswith(("_min", "_max", "_range")))
HOW_MANY = re.compile(
    r"\bhow (many|much|old|long|often|far|tall)\b|\bcombien\b|\bquel âge\b|\bwie ?(viele?|oft|alt|lange)\b"
    r"|\bcuánt[oa]s?\b|いくつ|いくら|何[回人本個歳冊枚分時歩年日度台]",
    re.IGNORECASE,
)


def assemble(source: ParsedFile, *, title: str, kind: Kind | None, adjustments: Adjustments) -> ImportResult:
    """Build the file's pack. `title` is for a file that has none, whereas `kind` overrides the file's."""
    roles = resolve_roles(source, adjustments)
    file_group = title if has_adult_file_name(source, title) else ""
    rows, black_rows = card_rows(source, roles, adjustments, file_group)
    ends = [
        text
        for row in rows.values()
        for key, cell in row.cells.items()
        if roles[key] in RANGE_ROLES
        for text in as_list(cell)
    ]
    numbers = NumberParser(source.decimal_mark)
    numbers.learn(ends)
    kind_with_ranges = Kind(first_kind_with(RANGE).key)
    stated = kind or source.details.get("kind")
    kind = stated or (kind_with_ranges if ends else Kind(DEFAULT_KIND.key))

    carried = parts_carried(source, roles)
    labeller = labels.Labeller(source, rows, roles)
    kept, bad_rows, plain_rows = UniqueCards(), [], []
    without_adult = set()
    for index, row in rows.items():
        correction = adjustments.mends.get(index)
        parts = texts_from_row(row, source, roles) if correction is None else texts_from_fields(correction)
        black = index in black_rows
        if correction is None and not source.is_pack and is_unused_row(row, parts, carried):
            source.left_out.append(row.place)
            continue
        try:
            if row.problem and correction is None:
                raise row.problem
            if correction is not None and ColumnRole.ADULT not in parts:
                raise PackError(gettext_noop("Say whether this is a black card."), field="adult")
            check_values(parts)
            card = build_card(parts, numbers, black=black, backs_only=CardPart.STANDARD not in carried)
            card = card.with_optional(labeller.labels(index, row))
            card.check_kind(kind)
            kept.add(card, row.place, identified=ColumnRole.ID in parts)
        except PackError as error:
            with suppress(PackError):
                black = black or is_black(parts)
            fields = fields_from_texts(parts, black) if correction is None else dict(correction)
            if (
                row.problem
                and correction is None
                and not black
                and FLAG_ROLES & set(roles.values())
                and not parts.keys() & FLAG_ROLES
            ):
                del fields["adult"]  # the flag may be in the part that could not be read
            bad_rows.append(BadRow(index, row.place, error.with_traceback(None), fields, black))
        else:
            if source.is_pack and ColumnRole.ADULT not in parts:
                without_adult.add(card.id)
            if not card.adult:
                plain_rows.append(row)
        if len(kept.cards) > MAX_CARDS:
            check_deck_size(len(kept.cards), 0)

    if CardPart.STANDARD not in carried:
        message = gettext_noop("This file holds only Extended sides. A new card gets one as its only side.")
        source.add_notice(message)
    add_summary_notices(source, roles, kept, numbers)
    adult_marks.warn_of_suggestive_names(source, plain_rows, roles)
    if plain_rows and file_group:
        message = gettext_noop(
            "The file’s name suggests adult cards, but a name makes no card black. To do so, mark the group “%(name)s”."
        )
        source.add_notice(message, name=title)
    counting = sum(bool(HOW_MANY.search(card.standard.text)) for card in kept.cards)
    has_choices = any(side.choices for card in kept.cards for side in card.sides)
    suggest = not (stated or ends or has_choices) and counting * 2 > len(kept.cards)
    cards = tuple(labels.without(card, adjustments.left_out) for card in kept.cards)
    return ImportResult(
        pack=Pack(**{"title": title, **source.details, "kind": kind, "cards": cards}),
        bad_rows=tuple(bad_rows),
        notices=tuple(source.notes),
        form=source.form,
        places=tuple(kept.places),
        columns=() if source.is_pack else facets.column_uses(source, roles, plain_rows),
        facets=facets.build_facets(source, rows.values(), plain_rows, roles, file_group),
        suggested_kind=kind_with_ranges if suggest else None,
        is_pack=source.is_pack,
        identified=frozenset(kept.by_id),
        parts=carried,
        without_adult=frozenset(without_adult),
        details=frozenset(source.details),
        labels=labels.count(kept.cards),
    )


def card_rows(
    source: ParsedFile, roles: dict[str, ColumnRole], adjustments: Adjustments, file_group: str
) -> tuple[dict[int, Row], set[int]]:
    """The rows that are cards, by an index that no change of roles alters, and the indexes of the black ones."""
    rows = dict(split_parallel_lists(source, roles))
    white = adult_marks.white_card_rows(source, rows, roles)
    rows = {index: row for index, row in rows.items() if index not in white}
    # Asking for a card on each line is the way to keep those that do not look like cards.
    if not source.is_ours and adjustments.layout != "lines":
        others = non_cards.find_rows(source, rows, roles)
        rows = {index: row for index, row in rows.items() if index not in others}
    black = adult_marks.rows_marked_by_name(source, rows, roles, adjustments, prompts=bool(white))
    if file_group:
        for row in rows.values():
            row.groups = (file_group, *row.groups)
    return rows, black | adult_marks.rows_marked_by_user(source, rows, adjustments)


def has_adult_file_name(source: ParsedFile, title: str) -> bool:
    return not source.is_pack and (
        column_names.has_adult_mark(title) or not {"adult", "adults"}.isdisjoint(column_names.normalize(title).split())
    )


def split_parallel_lists(source: ParsedFile, roles: dict[str, ColumnRole]) -> Iterator[tuple[int, Row]]:
    """Splits each row of lists that stand side by side into a row for each list."""
    lists = {key: at for at, key in enumerate(key for key, column in source.columns.items() if column.is_list)}
    for index, row in enumerate(source.rows):
        keys = [key for key in row.cells if key in lists and roles[key] == ColumnRole.STANDARD]
        if not keys:
            yield index, row
        rest = {key: cell for key, cell in row.cells.items() if key not in keys}
        for key in keys:
            card = replace(row, cells=rest | {key: row.cells[key]}, groups=(*row.groups, source.columns[key].name))
            yield index + lists[key] * len(source.rows), card


def parts_carried(source: ParsedFile, roles: dict[str, ColumnRole]) -> frozenset[CardPart]:
    """The parts of a card that the file has columns for, even empty ones."""
    if source.is_pack:
        sides = {part for part in CardPart if part.startswith(source.only_side or SIDES)}
        says_adult = any(roles[key] == ColumnRole.ADULT for row in source.rows for key in row.cells)
        # A pack leaves out empty keys, so one card that has the key speaks for all.
        keys = {name for row in source.rows for name in row.optional}
        parts = sides | {part for part in CardPart if part in keys}
        return frozenset(parts | {CardPart.ADULT} if says_adult else parts)
    given = {re.sub("_(min|max)$", "_range", role) for role in roles.values()}
    # A column such as Level adds to a card's tags, and does not list them all.
    if not any(
        role == ColumnRole.TAGS and label_names.is_tag_list(source.columns[key].name) for key, role in roles.items()
    ):
        given.discard(CardPart.TAGS)
    # Not a rating, which may be a number of stars and so says of no card that it is not black.
    if given & {ColumnRole.SAFE, ColumnRole.AGE}:
        given.add(CardPart.ADULT)
    filled = {roles[key] for row in source.rows for key in row.cells}
    if {ColumnRole.ID, ColumnRole.EXTENDED} <= filled and ColumnRole.STANDARD not in filled:
        return frozenset(part for part in CardPart if part in given and not part.startswith(CardPart.STANDARD))
    return frozenset(part for part in CardPart if part in given or part == CardPart.STANDARD)


def resolve_roles(source: ParsedFile, adjustments: Adjustments) -> dict[str, ColumnRole]:
    for name in (*adjustments.roles, *(name for name, _ in adjustments.black if name != GROUP_KEY)):
        if not source.keys_named(name):
            message = gettext_noop("No column is called “%(name)s”. The columns are %(names)s.")
            raise PackError(
                message, name=truncate(name), names=join_quoted(column.name for column in source.columns.values())
            )
    roles = {key: column.role for key, column in source.columns.items()} | labels.detect_roles(source)
    for name, role in adjustments.roles.items():
        for key in source.keys_named(name):
            if role in (ColumnRole.STANDARD, ColumnRole.EXTENDED):
                # It displaces the side's earlier column, but not one of another sheet.
                beside = {other for row in source.rows if key in row.cells for other in row.cells}
                roles |= {other: ColumnRole.IGNORED for other in beside if roles[other] == role}
            roles[key] = role
    return roles


def is_unused_row(row: Row, parts: TextsByRole, carried: frozenset[CardPart]) -> bool:
    """Whether this is a template's unused row, with only a number or an unticked box."""
    texts = (text for cell in row.cells.values() for text in as_list(cell))
    # Among Extended sides alone, a card without one has only its id.
    spare = FLAG_ROLES if CardPart.STANDARD in carried else FLAG_ROLES | {ColumnRole.ID}
    return not row.problem and parts.keys() <= spare and not any(map(is_sentence, texts))


def format_place_ranges(places: list[Location]) -> list[str]:
    """The places as text, with consecutive ones joined, as in `1–3, 7`."""
    runs: list[tuple[Location, int]] = []
    for place in sorted(set(places), key=lambda place: (place.part, place.number)):
        if runs and (runs[-1][0].part, runs[-1][1] + 1) == (place.part, place.number):
            runs[-1] = runs[-1][0], place.number
        else:
            runs.append((place, place.number))
    return [format_place(first) + (f"–{last}" if last > first.number else "") for first, last in runs]


def add_summary_notices(
    source: ParsedFile, roles: dict[str, ColumnRole], kept: UniqueCards, numbers: NumberParser
) -> None:
    if ignored := [source.columns[key].name for key, role in roles.items() if role == ColumnRole.IGNORED]:
        source.add_notice(
            gettext_noop("Columns and keys that were ignored: %(names)s."), names=join_quoted(ignored, 30)
        )
    if source.left_out:
        message = gettext_noop("Titles, prose and other lines without a card were left out, at: %(rows)s.")
        source.add_notice(message, rows=join_truncated(format_place_ranges(source.left_out)))
    if numbers.guessed:
        text, number = numbers.guessed
        source.add_notice(gettext_noop("Numbers such as %(text)s were read as %(number)d."), text=text, number=number)
    if kept.repeats:
        message = gettext_noop(
            "Repeats of earlier cards were left out, at: %(rows)s. Each one's original is in brackets."
        )
        source.add_notice(message, rows=join_truncated(kept.repeats))
    if kept.variants:
        message = gettext_noop(
            "Cards that repeat a question but differ otherwise were left out, at: %(rows)s. "
            "Each one's original is in brackets."
        )
        source.add_notice(message, rows=join_truncated(kept.variants))
