"""Building cards from parsed rows: applies column roles, collects bad rows, merges repeats and reports omissions."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

from decks.formats import adult_marks, cell_values, non_cards
from decks.formats.import_result import GROUP_KEY, Adjustments, BadRow, CardFields, ColumnUse, Facet, ImportResult
from decks.formats.numbers import NumberParser, split_range
from decks.formats.readers import column_names
from decks.formats.readers.sentences import is_question, is_sentence
from decks.formats.rows import (
    CardPart,
    Cell,
    Column,
    ColumnRole,
    ErrorCell,
    Location,
    ParsedFile,
    Row,
    as_list,
    join_quoted,
    join_truncated,
    truncate,
)
from decks.formats.writers.tables import join_choices
from decks.kinds import DEFAULT_KIND, first_kind_with
from decks.kinds.base import RANGE
from decks.pack import MAX_CARDS, MAX_TEXT, Card, Kind, Pack, PackError, Side, check_deck_size, fold, gettext_noop

MAX_FACET_VALUES = 40
SIDES = ("standard", "extended")
RANGE_ROLES = frozenset(role for role in ColumnRole if role.endswith(("_min", "_max", "_range")))
FLAG_ROLES = frozenset({ColumnRole.ADULT, ColumnRole.SAFE, ColumnRole.AGE, ColumnRole.RATING})
HOW_MANY = re.compile(
    r"\bhow (many|much|old|long|often|far|tall)\b|\bcombien\b|\bquel âge\b|\bwie ?(viele?|oft|alt|lange)\b"
    r"|\bcuánt[oa]s?\b|いくつ|いくら|何[回人本個歳冊枚分時歩年日度台]",
    re.IGNORECASE,
)
ANSI_COLOURS = re.compile(r"\x1b\[[\d;]{0,20}m")  # as in text that was saved from a terminal

TextsByRole = dict[str, list[str]]  # a row's texts by role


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
            card = card.with_optional(row.optional)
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
    return ImportResult(
        pack=Pack(**{"title": title, **source.details, "kind": kind, "cards": tuple(kept.cards)}),
        bad_rows=tuple(bad_rows),
        notices=tuple(source.notes),
        form=source.form,
        places=tuple(kept.places),
        columns=() if source.is_pack else column_uses(source, roles, plain_rows),
        facets=build_facets(source, rows.values(), roles, file_group),
        suggested_kind=kind_with_ranges if suggest else None,
        is_pack=source.is_pack,
        identified=frozenset(kept.by_id),
        parts=carried,
        without_adult=frozenset(without_adult),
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
        return frozenset(sides | {CardPart.ADULT} if says_adult else sides)
    given = {re.sub("_(min|max)$", "_range", role) for role in roles.values()}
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
    roles = {key: column.role for key, column in source.columns.items()}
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


def check_values(parts: TextsByRole) -> None:
    for text in (text for texts in parts.values() for text in texts if isinstance(text, ErrorCell)):
        message = gettext_noop("Cell %(cell)s holds an error, or a formula with no saved result.")
        raise PackError(message, cell=text.removeprefix("#"))


def texts_from_row(row: Row, source: ParsedFile, roles: dict[str, ColumnRole]) -> TextsByRole:
    parts: TextsByRole = {}
    for key, cell in sorted(row.cells.items(), key=lambda item: source.columns[item[0]].choice):
        if (role := roles[key]) == ColumnRole.IGNORED:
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


@dataclass
class UniqueCards:
    """Collects cards, merging those that repeat an id or a question."""

    cards: list[Card] = field(default_factory=list)
    places: list[Location] = field(default_factory=list)
    repeats: list[str] = field(default_factory=list)
    variants: list[str] = field(default_factory=list)
    by_id: dict[str, int] = field(default_factory=dict)
    by_text: dict[str, int] = field(default_factory=dict)

    def add(self, card: Card, place: Location, *, identified: bool) -> None:
        text, content = fold(card.standard.text), comparable_content(card)
        first = self.by_text.get(text)
        if identified and card.id in self.by_id:
            first = self.by_id[card.id]
            if comparable_content(self.cards[first]) != content:
                message = gettext_noop("An earlier card has the id %(id)s too. Remove the id to make this a new card.")
                raise PackError(message, field="id", id=card.id)
        elif identified and first is not None and self.cards[first].id in self.by_id:
            first = None

        if first is None:
            first = len(self.cards)
            self.by_text.setdefault(text, first)
            self.cards.append(card)
            self.places.append(place)
        else:
            original = self.cards[first]
            adult = original.adult or card.adult
            self.cards[first] = replace(original, adult=adult, id=card.id if identified else original.id)
            reported = (
                self.repeats if has_only_question(card) or content == comparable_content(original) else self.variants
            )
            reported.append(f"{format_place(place)} (= {format_place(self.places[first])})")
        if identified:
            self.by_id[card.id] = first


def has_only_question(card: Card) -> bool:
    """Whether the card is a bare question, so that dropping it as a repeat loses nothing."""
    return not (card.extended or card.standard.choices or card.standard.range or card.optional)


def comparable_content(card: Card) -> object:
    return [(fold(side.text), [*map(fold, side.choices)], side.range) for side in card.sides], card.optional


def format_place(place: Location) -> str:
    return f"{truncate(place.part, 30)} {place.number}".strip()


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
        source.add_notice(
            gettext_noop("Repeats of earlier cards were left out, at: %(rows)s."), rows=join_truncated(kept.repeats)
        )
    if kept.variants:
        message = gettext_noop("Cards that repeat a question but differ otherwise were left out, at: %(rows)s.")
        source.add_notice(message, rows=join_truncated(kept.variants))


def column_uses(source: ParsedFile, roles: dict[str, ColumnRole], plain_rows: list[Row]) -> tuple[ColumnUse, ...]:
    examples: dict[str, Cell] = {}
    for row in reversed(plain_rows[:200]):
        examples |= row.cells
    return tuple(
        ColumnUse(key, column.name, roles[key], truncate(", ".join(as_list(examples.get(key, "")))))
        for key, column in source.columns.items()
    )


def build_facets(
    source: ParsedFile, rows: Collection[Row], roles: dict[str, ColumnRole], file_group: str
) -> tuple[Facet, ...]:
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    if groups := group_counts(rows, file_group):
        counts[GROUP_KEY] = groups
    for row in rows:
        for key, cell in row.cells.items():
            if roles[key] in (ColumnRole.IGNORED, ColumnRole.RATING) and len(counts[key]) <= MAX_FACET_VALUES:
                counts[key].update(list(dict.fromkeys(truncate(text) for text in as_list(cell))))
    return tuple(
        Facet(key, "" if key == GROUP_KEY else source.columns[key].name, dict(found))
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
