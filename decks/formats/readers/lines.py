"""The reader for plain text with one card per line. It removes list numbers and bullets."""

import re
from collections.abc import Callable, Iterator
from itertools import islice

from decks.formats.readers import column_names, credit_lines, html, language_names, sentences
from decks.formats.rows import (
    MAX_ROWS,
    ColumnRole,
    Location,
    LocationUnit,
    ParsedFile,
    Row,
    make_notice,
    too_many_rows_error,
)
from decks.pack import PackError, gettext_noop

BULLET = r"[-*+–—>]\s+|[•◦▪▫●○■□‣⁃·・➤►→☐✓\uf0b7\uf0a7①-⑳]\s*"
NUMBER = r"\d{1,3}(?:\.?\)|\.-?)(?:\s+|(?=[^\d.]))|[(（]\d{1,3}[)）]\s*|\d{1,3}[．）](?!\d)\s*"
MARKER = re.compile(rf"(?:{BULLET}|{NUMBER})(?:\[[ xX]\]\s+)?(?=\S)")
# These also start ordinary sentences, so they count only where most lines have a marker.
WEAK_MARKER = re.compile(
    r"(?:(?:#|Q|No\.? ?|Question )\d{1,5}[.:)]?\s+(?:[-–] )?|\d{1,5}(?:[.):]|\s[-–—])\s+|\d{1,5}、|\(?[A-Za-z][.)]\s+"
    r"|[QA]:\s*|\[[ xX]?\]\s+|[-*](?=[^\W\d])(?!.*\*))(?=\S)"
)
BARE_NUMBER = re.compile(r"(\d{1,5})\s+(?=[^\sa-z])")
EMPTY_ITEM = re.compile(r"[-=_*~#•\s]+|\d{1,3}[.)]")
HEADING = re.compile(r"(#{1,6})\s+|//\s")
UNDERLINES = {"=": 1, "-": 2}  # and the level of the heading above each
OPTION = re.compile(r"(?:^|(?<=\s))[(\[]?([A-Ja-j])(?:\)\s*|[.:\]]\s+)")
QUOTED_LINE = re.compile(r'^"((?:[^"]++|"")*+)"[ \t]*$', re.MULTILINE)


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """Yields each non-blank line with its number, counting from 1."""
    number, at = 1, 0
    for found in re.finditer(r"\S.*", text):
        number += text.count("\n", at, found.start())
        start = text.rfind("\n", at, found.start()) + 1
        at = found.end()
        yield number, text[start:at]


def numbered_lines_within_limit(text: str) -> list[tuple[int, str]]:
    if len(found := list(islice(numbered_lines(text), MAX_ROWS + 1))) > MAX_ROWS:
        raise too_many_rows_error()
    return found


def without_marker(text: str) -> str:
    return text[found.end() :] if (found := MARKER.match(text)) else text


def marker_lengths(texts: list[str]) -> list[int]:
    strong = [MARKER.match(text) for text in texts]
    either = [found or WEAK_MARKER.match(text[:400]) for found, text in zip(strong, texts, strict=True)]
    counts = [BARE_NUMBER.match(text) for text in texts]
    if len(texts) > 1 and not any(either) and all(found and int(found[1]) == at for at, found in enumerate(counts, 1)):
        chosen = counts
    else:
        chosen = either if sum(map(bool, either)) * 2 > max(len(texts), 2) else strong
    return [found.end() if found else 0 for found in chosen]


def spans_several_rows(cell: str, is_row: Callable[[str], bool] = lambda _: False) -> bool:
    """Whether a quoted text of several lines is really several rows, between two stray quotes."""
    if "\n" not in cell:
        return False
    whole = [row for row in cell.split("\n", 50)[:-1] if row.strip()]
    return sentences.fraction(is_row, whole) > 0.5 or (len(whole) > 1 and all(map(sentences.is_question, whole)))


def open_quote_error() -> PackError:
    return PackError(gettext_noop("A quote opens in this row and does not close, so it would swallow the next rows."))


def strip_line_quotes(source: ParsedFile, text: str, strays: set[str], *, is_table: bool) -> str:
    """Removes the quotes that a spreadsheet puts around lines when it saves one column.

    It quotes those that hold a comma or a line break. Each line that starts with a stray quote is added to `strays`.
    """
    if not is_table and not re.search(r'^"[^"\n]*+""|^"[^"\n,]*+,[^"\n]*+"$', text, re.MULTILINE):
        rows = [row for _, row in islice(numbered_lines(text), 50)]
        if len(rows) < 2 or not all(row.startswith('"') for row in rows):
            return text
    if text.count('\n"') > MAX_ROWS:
        raise too_many_rows_error()

    def inside(found: re.Match[str]) -> str:
        if spans_several_rows(found[1]):
            strays.add(found[0].partition("\n")[0])
            return found[0]
        if not is_table:
            source.add_notice(gettext_noop("Quotes around whole lines were removed."))
        return found[1].replace('""', '"').replace("\n", " ")

    return QUOTED_LINE.sub(inside, text)


def read(text: str, *, header: bool | None = None, is_table: bool = False) -> ParsedFile:
    source = ParsedFile(make_notice(gettext_noop("a question on each line")))
    key = source.column("A", ColumnRole.STANDARD)
    strays: set[str] = set()
    found = numbered_lines_within_limit(strip_line_quotes(source, text, strays, is_table=is_table))
    texts = [row.strip() for _, row in found]
    lengths = marker_lengths(texts)
    is_list = sum(map(bool, lengths)) * 2 >= max(len(texts), 3)
    start = header_end(texts) if header is None else int(header)
    if start and (language := language_names.of_lone_header(texts)):
        source.details.setdefault("language", language)
    previous = -1
    for at, (number, row) in enumerate(found):
        place, marker, words = Location(LocationUnit.LINE, number), texts[at][: lengths[at]], texts[at][lengths[at] :]
        follows, previous = number == previous + 1, number
        above = source.rows[-1] if follows and source.rows and source.rows[-1].cells else None
        if EMPTY_ITEM.fullmatch(texts[at]):
            source.left_out.append(place)
            if above and above.place.number == number - 1 and is_underlined(above, key, row):
                above.label, above.level = str(above.cells.pop(key)), UNDERLINES[row[0]]
        elif heading := HEADING.match(words):
            source.add(Row(place, {}, label=words, level=len(heading[1] or "######")))
        elif level := html.heading_level(words):
            source.add(Row(place, {}, label=html.strip_tags(words)[0].strip() or "#", level=level))
        elif at < start:
            source.add(Row(place, {}, label=words))
        elif is_list and not marker and above and is_continuation(str(above.cells[key]), row):
            above.cells[key] = f"{above.cells[key]} {words}"
        else:
            indent = len(row[: len(row) - len(row.lstrip())].expandtabs(4))
            problem = open_quote_error() if row in strays else None
            source.add(Row(place, {key: words}, problem=problem, marker=marker, indent=indent))
    return source


def is_underlined(row: Row, key: str, rule: str) -> bool:
    """Whether a rule under a line makes it a heading. A rule between sections may follow any card."""
    text = str(row.cells[key])
    fits = abs(len(rule.strip()) - len(text)) <= 1 and len(text) > 2
    return rule[0] in UNDERLINES and fits and not row.marker and not sentences.has_end_mark(text)


def header_end(texts: list[str]) -> int:
    """How many lines a header such as `Questions` takes, with any title above it."""
    end = 0
    for at, text in enumerate(texts[:4]):
        if sentences.is_question(text) or MARKER.match(text):
            break
        if column_names.role_of(text) == ColumnRole.STANDARD and not HEADING.match(text):
            end = at + 1
        elif at == 0 and len(texts) > 1:
            is_game = " " not in text and column_names.normalize(text) in column_names.PARTY_GAME_NAMES
            end = int(
                is_game
                or bool(language_names.of_lone_header(texts))
                or (column_names.is_known(text) and sentences.fraction(sentences.is_question, texts[1:50]) > 0.7)
            )
    return end


def is_continuation(item: str, row: str) -> bool:
    """Whether a line without a marker is the rest of the item above it."""
    if OPTION.match(row.lstrip()) or column_names.is_only_adult_mark(row) or credit_lines.is_credit(row):
        return False
    return (row[0].isspace() or row[0].islower()) and not sentences.has_end_mark(item) and len(item) < 1000
