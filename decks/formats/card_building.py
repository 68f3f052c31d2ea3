"""Building one card from a row's cells, or from the fields in which a person corrected it."""

import re
from contextlib import suppress

from decks.formats import cell_values
from decks.formats.import_result import CardFields
from decks.formats.numbers import NumberParser, split_range
from decks.formats.rows import DESCRIPTIVE_ROLES, Column, ColumnRole, ErrorCell, ParsedFile, Row, as_list
from decks.formats.writers.tables import join_choices
from decks.pack import MAX_TEXT, Card, PackError, Side, gettext_noop

SIDES = ("standard", "extended")
FLAG_ROLES = frozenset({ColumnRole.ADULT, ColumnRole.SAFE, ColumnRole.AGE, ColumnRole.RATING})
ANSI_COLOURS = re.compile(r"\x1b\[[\d;]{0,20}m")  # as in text that was saved from a terminal

TextsByRole = dict[str, list[str]]  # a row's texts by role


def check_values(parts: TextsByRole) -> None:
    for text in (text for texts in parts.values() for text in texts if isinstance(text, ErrorCell)):
        message = gettext_noop("Cell %(cell)s holds an error, or a formula with no saved result.")
        raise PackError(message, cell=text.removeprefix("#"))


def texts_from_row(row: Row, source: ParsedFile, roles: dict[str, ColumnRole]) -> TextsByRole:
    parts: TextsByRole = {}
    for key, cell in sorted(row.cells.items(), key=lambda item: source.columns[item[0]].choice):
        if (role := roles[key]) in DESCRIPTIVE_ROLES:
            continue
        if isinstance(cell, str) and role.endswith("_choices") and not is_single_choice(cell, source.columns[key]):
            cell = tuple(cell_values.split_choices(cell))
        parts.setdefault(role, []).extend(as_list(cell))
    return parts


def is_single_choice(cell: str, column: Column) -> bool:
    return column.choice > 0 or isinstance(cell, ErrorCell)


def texts_from_fields(fields: CardFields) -> TextsByRole:
    return {
        name: cell_values.split_choices(text) if name.endswith("_choices") else [text]
        for name, text in fields.items()
        if text.strip()
    }


def fields_from_texts(parts: TextsByRole, black: bool) -> CardFields:
    fields = {name: " ".join(texts) for name, texts in parts.items() if name not in FLAG_ROLES}
    for side in SIDES:
        if choices := parts.get(f"{side}_choices"):
            fields[f"{side}_choices"] = join_choices(tuple(choice.strip() for choice in choices))
        if fields.pop(f"{side}_range", None):
            span = parts[f"{side}_range"]
            fields[f"{side}_min"], fields[f"{side}_max"] = span[0], " ".join(span[1:])
    # An unclear flag stays empty, so that the person has to choose.
    with suppress(PackError):
        fields["adult"] = "yes" if black or is_black(parts) else "no"
    return fields


def is_black(parts: TextsByRole) -> bool:
    verdicts = [cell_values.is_yes(text) for text in parts.get(ColumnRole.ADULT, ())]
    verdicts += [not cell_values.is_yes(text) for text in parts.get(ColumnRole.SAFE, ())]
    verdicts += [cell_values.is_adult_age(text) for text in parts.get(ColumnRole.AGE, ())]
    verdicts += [cell_values.is_adult_rating(text) for text in parts.get(ColumnRole.RATING, ())]
    return any(verdicts)


def build_card(parts: TextsByRole, numbers: NumberParser, *, black: bool, backs_only: bool) -> Card:
    standard, extended = (build_side(name, parts, numbers) for name in SIDES)
    if backs_only:
        standard, extended = extended or standard, None
    if standard is None:
        raise PackError(gettext_noop("There is no question here."), field="standard.text")
    adult = black or is_black(parts)
    return (
        Card(standard, extended, adult, parts[ColumnRole.ID][0].strip())
        if ColumnRole.ID in parts
        else Card(standard, extended, adult)
    )


def build_side(name: str, parts: TextsByRole, numbers: NumberParser) -> Side | None:
    texts, choices = parts.get(name, []), parts.get(f"{name}_choices", [])
    ends = parts.get(f"{name}_range") or parts.get(f"{name}_min", []) + parts.get(f"{name}_max", [])
    if not (texts or choices or ends):
        return None
    try:
        if len(texts) > 1:
            raise PackError(gettext_noop("Several columns hold a text for the same side."), field="text")
        if len(ends) == 1 and f"{name}_range" in parts:
            ends = list(split_range(ends[0]))
        span = [numbers.read(end) for end in ends]
        if len(span) not in (0, 2):
            raise PackError(gettext_noop("A range needs one lowest number and one highest."), field="range")
        text = ANSI_COLOURS.sub("", texts[0]) if texts else ""
        if len(text) > 100 * MAX_TEXT:  # tidying it would take a word's worth of memory for every two bytes
            message = gettext_noop("This is %(length)d characters long, and the limit is %(limit)d.")
            raise PackError(message, field="text", length=len(text), limit=MAX_TEXT)
        return Side(text, tuple(choices), (span[0], span[1]) if span else None)
    except PackError as error:
        error.field = f"{name}.{error.field}"
        raise
