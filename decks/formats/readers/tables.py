"""Reading a grid of cells from any source: finding its header, and turning its lines into rows."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from decks.formats.readers import column_names, column_roles, language_names, sentences
from decks.formats.rows import (
    MAX_COLUMNS,
    Cell,
    ColumnRole,
    Location,
    LocationUnit,
    ParsedFile,
    Row,
    too_many_columns_error,
)
from decks.pack import PackError, gettext_noop

# How far down a header is looked for.
HEADER_SEARCH_ROWS = 40
GUESSED_HEADER_MESSAGE = gettext_noop("Row %(number)d was taken for the names of the columns.")
FOOTER = re.compile(r"(grand )?(total|sum|summe|gesamt|合計)\b[\W\d]*(rows|cards|questions)?", re.IGNORECASE)


@dataclass(slots=True)
class TableLine:
    number: int
    cells: list[str]
    problem: PackError | None = None

    @property
    def filled(self) -> dict[int, str]:
        return {at: cell for at, cell in enumerate(self.cells) if cell and not cell.isspace()}


@dataclass(slots=True)
class Table:
    lines: list[TableLine]  # without the empty ones
    unit: LocationUnit = LocationUnit.ROW
    part: str = ""
    separator: str = ""  # for delimited text, in which a separator may have split a sentence
    groups: tuple[str, ...] = ()


def add_table(source: ParsedFile, table: Table, header: bool | None = None) -> None:
    if not table.lines:
        return
    if header is not False and (language := lone_header_language(table.lines)):
        source.details.setdefault("language", language)
        header = True
    at = None if header is False else find_header(table.lines)
    if at is None and header:
        at = 0
    if at is None:
        add_body(source, table, table.lines, None)
        return
    for line in table.lines[:at]:
        source.add(label_row(table, line))
    head, body = table.lines[at], table.lines[at + 1 :]
    if (
        body
        and len(body[0].filled) > 1
        and all(column_names.normalize(cell) in column_names.PARTY_GAME_NAMES for cell in body[0].filled.values())
    ):
        source.left_out.append(Location(table.unit, body.pop(0).number, table.part))  # the header's second row
    if not header and is_survey(head, body):
        add_survey(source, table, head)
        return
    if not any(column_names.role_of(cell) != ColumnRole.IGNORED for cell in head.cells) and not header:
        source.add_notice(GUESSED_HEADER_MESSAGE, number=head.number)
    add_body(source, table, body, head)


def lone_header_language(lines: Sequence[TableLine]) -> str:
    rows = [list(line.filled.values()) for line in lines[:50]]
    return language_names.of_lone_header([row[0] for row in rows]) if all(len(row) == 1 for row in rows) else ""


def label_row(table: Table, line: TableLine) -> Row:
    """A row for a title or a comment, which is not a card but may name the rows below it."""
    text = " ".join(line.filled.values()).strip()
    level = int(text.startswith("# "))
    return Row(Location(table.unit, line.number, table.part), {}, table.groups, label=text, level=level)


def is_survey(head: TableLine, body: Sequence[TableLine]) -> bool:
    """Whether the header holds the questions and the rows people's answers. A form may also collect questions."""
    asked = [
        cell
        for cell in head.cells
        if sentences.is_question(cell) and column_names.role_of(cell) not in column_names.FLAG_NAMES
    ]
    if not asked or any(column_names.role_of(cell) == ColumnRole.STANDARD for cell in head.cells):
        return False
    for at, heading in head.filled.items():
        texts = [line.cells[at] for line in body[: column_roles.SAMPLE_SIZE] if at in line.filled]
        collects = (
            len(asked) == 1
            or column_names.mentions_question(heading)
            or not set(column_names.PARTY_GAME_NAMES).isdisjoint(column_names.normalize(heading).split())
        )
        if sentences.fraction(sentences.is_sentence if collects else sentences.is_question, texts) >= 0.5:
            return False
    return True


def add_survey(source: ParsedFile, table: Table, head: TableLine) -> None:
    source.add_notice(
        gettext_noop("This seems to be a survey, so its header’s questions were read and its answers left out.")
    )
    key = source.column("A", ColumnRole.STANDARD)
    for cell in filter(sentences.is_question, head.cells):
        source.add(Row(Location(table.unit, head.number, table.part), {key: cell}, table.groups))


def find_named_header(lines: Sequence[TableLine]) -> int | None:
    """The index of the line that names a question column. A title may too, so the line with most known names wins."""
    best, most = None, (0, 0)
    widest = 0
    for at, line in enumerate(lines[:HEADER_SEARCH_ROWS]):
        cells = list(line.filled.values())
        known = sum(map(column_names.is_known, cells))
        titled = known > 1 or (widest < len(cells)) or (widest == 1 and at < 4)
        named = any(column_names.role_of(cell) == ColumnRole.STANDARD for cell in cells) or column_names.is_our_header(
            cells
        )
        asking = known == 1 and any(map(sentences.is_question, cells))
        # A card's choices may be “Front” and “Back”, after its number or its question.
        is_card = cells[0].strip().isdigit() or (
            sentences.is_question(cells[0]) and not column_names.is_known(cells[0])
        )
        if named and titled and not asking and not is_card and (known, len(cells)) > most:
            best, most = at, (known, len(cells))
        elif any(map(sentences.is_question, cells)) and known < 2:
            if best is not None:
                break
            widest = max(widest, 2)
        widest = max(widest, len(cells))
    return best


def find_header(lines: Sequence[TableLine]) -> int | None:
    at = find_named_header(lines)
    if at is not None and len(lines[at].filled) > 1:
        return at
    # Names that we do not know still look like labels, above rows that do not.
    for start, line in enumerate(lines[:HEADER_SEARCH_ROWS]):
        cells = list(line.filled.values())
        if len(cells) > 1:
            below = lines[start + 1 : start + 1 + HEADER_SEARCH_ROWS]
            return (
                start
                if is_label_header(line, below) or is_form_header(line, below) or is_category_header(line, below)
                else at
            )
        if sentences.is_question(cells[0]):
            break
    return at


def texts_under(line: TableLine, below: Sequence[TableLine]) -> list[list[str]]:
    return [[other.cells[at] for other in below if other.cells[at : at + 1] not in ([], [""])] for at in line.filled]


def is_form_header(line: TableLine, below: Sequence[TableLine]) -> bool:
    """Whether a row is the header of a form's answers, whose columns are named by its questions."""
    cells, under = list(line.filled.values()), texts_under(line, below)
    if any(column_names.normalize(cell) in column_names.SURVEY_NAMES for cell in cells[:2]):
        return True
    if not below or not any(map(sentences.is_question, cells)):
        return False
    for at, (cell, texts) in enumerate(zip(cells, under, strict=True)):
        if not texts or cell in texts or not (sentences.is_words(cell) or column_names.is_known(cell)):
            continue
        no_words = not sentences.fraction(sentences.is_words, texts)
        if sentences.is_question(cell):
            if no_words and column_names.role_of(cell) in column_names.FLAG_NAMES:
                return True
        elif at == 0 and not sentences.is_sentence(cell):
            is_name = column_names.normalize(cell.lower().removeprefix("your ")) in column_names.OTHER_KNOWN_NAMES
            if no_words or (is_name and not any(map(column_names.is_known, texts))):
                return True
    answers = [text for texts in under for text in texts]
    return sum(map(sentences.is_question, cells)) > 2 and not any(map(sentences.is_question, answers))


def is_category_header(line: TableLine, below: Sequence[TableLine]) -> bool:
    """Whether a row names several lists of sentences that stand side by side."""
    cells, under = list(line.filled.values()), texts_under(line, below)
    if all(column_names.is_category(cell) for cell in cells):
        return True
    if len(below) < 2 or any(sentences.has_end_mark(cell) or len(cell.split()) > 5 for cell in cells):
        return False
    is_named = any(
        column_names.normalize(cell) in column_names.PARTY_GAME_NAMES or column_names.is_adult_group(cell)
        for cell in cells
    )
    if not (is_named or len(cells) > 2 or all(len(cell.split()) <= 2 for cell in cells)):
        return False
    test = sentences.is_sentence if is_named or not any(map(sentences.is_sentence, cells)) else sentences.has_end_mark
    return all(sentences.fraction(test, texts) > 0.7 for texts in under)


def names_languages(line: TableLine) -> bool:
    """Whether a row names columns in several languages, and has no card of which those might be the choices."""
    cells = line.filled.values()
    languages = {found[0] for cell in cells if (found := language_names.column(cell))}
    others = (cell for cell in cells if not language_names.column(cell))
    return len(languages) > 1 and not any(map(sentences.is_sentence, others))


def is_label_header(line: TableLine, below: Sequence[TableLine]) -> bool:
    cells = line.filled
    if names_languages(line):
        return True
    if sum(column_names.role_of(cell).endswith("_choices") for cell in cells.values()) > 1:
        return True
    if not below or any(
        sentences.is_sentence(cell) or re.fullmatch(r"[\d.,]+", cell.strip()) for cell in cells.values()
    ):
        return False
    if sum(map(column_names.is_known, cells.values())) * 2 >= len(cells):
        return True
    under = texts_under(line, below)
    if any(cell in texts for cell, texts in zip(cells.values(), under, strict=True)):
        return False
    if any(sentences.fraction(str.isdigit, texts) == 1 for texts in under):
        return True
    # Two short texts may well be a flashcard.
    test = sentences.is_question if len(cells) == 2 else sentences.has_end_mark
    brief = all(len(cell.split()) <= 2 for cell in cells.values())
    return brief and any(sentences.fraction(test, texts) > 0.7 for texts in under)


def add_body(source: ParsedFile, table: Table, lines: Sequence[TableLine], head: TableLine | None) -> None:
    lines, comments = split_rows_and_comments(source, table, lines, head)
    if table.separator == "," and not head:
        join_definitions(lines)
    if table.separator and lines:
        rejoin_split_sentences(table.separator, lines, head)
    records = [line.filled for line in lines]
    width = max((max(record, default=-1) + 1 for record in (*records, head.filled if head else {})), default=0)
    if width > MAX_COLUMNS:
        raise too_many_columns_error()
    if head:
        used = sorted({at for record in records for at in record} | set(head.filled))
        places = {at: place for place, at in enumerate(used)}
        records = [{places[at]: cell for at, cell in record.items()} for record in records]
        keys = column_roles.add_named_columns(source, unique_headings(head, used), records)
    else:
        keys = column_roles.add_unnamed_columns(source, width, records)
    rows = [label_row(table, line) for line in comments]
    for line, record in zip(lines, records, strict=True):
        cells: dict[str, Cell] = {keys[at]: cell for at, cell in record.items()}
        rows.append(Row(Location(table.unit, line.number, table.part), cells, table.groups, line.problem))
    for row in sorted(rows, key=lambda row: row.place.number):
        source.add(row)


def unique_headings(head: TableLine, used: Sequence[int]) -> list[str]:
    found, seen = [], Counter[str]()
    for at in used:
        name = " ".join(head.filled.get(at, f"[{column_roles.column_letter(at)}]")[:200].split())
        seen[name] += 1
        found.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return found


def split_rows_and_comments(
    source: ParsedFile, table: Table, lines: Sequence[TableLine], head: TableLine | None
) -> tuple[list[TableLine], list[TableLine]]:
    """Separates the rows from the comments. Leaves out horizontal rules, a closing total and repeated headers."""
    kept, comments = [], []
    again = [cell.strip().lstrip("\ufeff").casefold() for cell in head.filled.values()] if head else None
    # In our own tables an id may look like any of these.
    ours = head is not None and column_names.is_our_header(head.cells)
    texts = (
        [at for at, name in enumerate(head.cells) if column_names.role_of(name) in column_names.SIDE_ROLES]
        if head
        else []
    )
    for line in lines:
        cells = [cell.strip().lstrip("\ufeff").casefold() for cell in line.filled.values()]
        comment = table.separator and line.cells[0].startswith("# ") and not sentences.is_question(cells[0])
        ruler = all(re.fullmatch(r":?[-=_]{3,}:?", cell) for cell in cells)
        total = line is lines[-1] and FOOTER.fullmatch(cells[0][:50]) and not any(map(sentences.is_words, cells[1:]))
        is_card = ours and len(cells) > 1 and any(at in line.filled for at in texts)
        if cells == again or ((ruler or total) and not is_card):
            source.left_out.append(Location(table.unit, line.number, table.part))
        elif comment and not is_card:
            comments.append(line)
        else:
            kept.append(line)
    return kept, comments


def join_definitions(lines: Sequence[TableLine]) -> None:
    """Rejoins a side that was split at its own commas. Quizlet separates the sides with a comma, and quotes neither."""
    joined = [without_spaced_commas(line.cells) for line in lines]
    if sum(len(cells) == 2 for cells in joined) * 2 < len(lines):
        return
    for line, cells in zip(lines, joined, strict=True):
        if len(cells) > 2 and not sentences.has_end_mark(cells[1]) and all(map(is_wording, cells[2:])):
            cells[1:] = [",".join(cells[1:])]
        if len(cells) == 2:
            line.cells = cells


def without_spaced_commas(cells: Sequence[str]) -> list[str]:
    joined = [cells[0]]
    for cell in cells[1:]:
        if cell.startswith(" ") and cell.strip() and not column_names.is_only_adult_mark(cell):
            joined[-1] += f",{cell}"
        else:
            joined.append(cell)
    return joined


def is_wording(cell: str) -> bool:
    return sentences.is_words(cell) and not column_names.is_adult_group(cell)


def rejoin_split_sentences(separator: str, lines: Sequence[TableLine], head: TableLine | None) -> None:
    """Rejoins sentences that a separator split, and marks their rows as bad so that the user confirms them."""
    usual = Counter(len(line.cells) for line in lines).most_common(1)[0][0]
    width = len(head.cells) if head else usual
    padded = sum(all(cell[:1] in " " for cell in line.cells[1:]) for line in lines if len(line.filled) > 1)
    is_padded = head.cells[-1].startswith(" ") if head else padded * 2 > len(lines)
    texts = (
        [at for at, cell in enumerate(head.cells) if column_names.role_of(cell) == ColumnRole.STANDARD] if head else []
    )
    for line in lines:
        cells, extra = line.cells, len(line.cells) - width
        breaks = [
            at for at in range(len(cells) - 1) if separator != "\t" and continues_sentence(cells[at], cells[at + 1])
        ]
        if head and any(cell.strip() for cell in cells[width:]):
            message = gettext_noop(
                "This row has %(count)d cells, and the header %(width)d. A “%(mark)s” may have split its text."
            )
            line.problem = PackError(message, count=len(cells), width=width, mark=separator.replace("\t", "⇥"))
        elif breaks and not is_padded and (extra > 0 or not head or breaks[0] in texts):
            if not any(sentences.has_end_mark(cell) for cell in cells[breaks[0] + 1 :]) and extra <= 0:
                continue
            message = gettext_noop("A “%(mark)s” seems to have split this row’s text, which needs quotes in the file.")
            line.problem = PackError(message, mark=separator)
        else:
            continue
        start = (breaks or texts or [0])[0]
        end = start + max(extra, 1)
        while end in breaks:
            end += 1
        cells[start : end + 1] = [separator.join(cells[start : end + 1])]


def continues_sentence(before: str, after: str) -> bool:
    return after[:1] == " " and after[1:2].isalnum() and bool(before.strip()) and not sentences.has_end_mark(before)
