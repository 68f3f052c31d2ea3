"""The reader for CSV, TSV and other delimited text, and the detection of its separator."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from decks.formats.readers import column_names, lines, sentences, tables
from decks.formats.readers.tables import Table, TableLine
from decks.formats.rows import (
    MAX_CELLS,
    MAX_COLUMNS,
    MAX_ROWS,
    ParsedFile,
    make_notice,
    too_many_columns_error,
    too_many_rows_error,
    too_many_values_error,
)
from decks.formats.writers.tables import unguard
from decks.pack import gettext_noop

FORMAT_NAMES = {
    "\t": gettext_noop("a table with tabs"),
    ";": gettext_noop("a table with semicolons"),
    ",": gettext_noop("a table with commas"),
    "|": gettext_noop("a table with bars"),
}
SEPARATOR_HINT = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
SAMPLE_LENGTH = 30_000
QUOTED_PLACEHOLDER = "Quoted."  # stands for a quoted cell while the separator is looked for


def split_rows(text: str, separator: str, *, first: int = 1) -> Iterator[TableLine]:
    r"""The rows that hold anything, numbered as a spreadsheet would show them.

    This does not use `csv`, which misreads files that people type. It drops the quotes of `"Later" means?`, splits
    `"Tea" , "Why, then?"` and `"A \"real\" meal, or not?"` at their inner commas, and reads on through later rows
    after a quote that never closes. With `strict` it refuses each of these. Here, such a quote is text.
    """
    mark = re.escape(separator)
    space = "" if separator == " " else " *+"
    quoted = rf'{space}"((?:[^"]++|"")*+)"{space}|{space}"((?:[^"\\\n]++|\\.)*+)"'
    cell = re.compile(rf"(?:{quoted}|([^{mark}\n]*+))({mark}|\n|\Z)")
    blank = re.compile(rf"[{mark}\s]*\n")
    at, number, rows, total = 0, first, 0, 0
    end = len(text.rstrip(f"{separator}\n "))
    while at < end:
        if gap := blank.match(text, at):
            number += text.count("\n", at, gap.end())
            at = gap.end()
        problem = None
        stop = found if (found := text.find("\n", at)) >= 0 else len(text)
        if text.find('"', at, stop) < 0:
            cells, at = text[at:stop].split(separator, MAX_COLUMNS), stop + 1
            if len(cells) > MAX_COLUMNS and cells.pop().strip(f"{separator} "):
                raise too_many_columns_error()
        else:
            start = at
            cells, at = split_quoted(text, at, cell, blank)
            if any(lines.spans_several_rows(inner, lambda row: is_row(row, separator)) for inner in cells):
                cells, at, problem = (
                    text[start:stop].split(separator, MAX_COLUMNS - 1),
                    stop + 1,
                    lines.open_quote_error(),
                )
        rows, total = rows + 1, total + len(cells)
        if rows > MAX_ROWS + tables.HEADER_SEARCH_ROWS:
            raise too_many_rows_error()
        if total > MAX_CELLS:
            raise too_many_values_error()
        if any(map(str.strip, cells)):
            yield TableLine(number, cells, problem)
        number += 1


def is_row(text: str, separator: str) -> bool:
    return separator in text and (
        separator == "\t" or text.endswith(separator) or is_separator_in(text[:1000], separator)
    )


def split_quoted(text: str, at: int, cell: re.Pattern[str], blank: re.Pattern[str]) -> tuple[list[str], int]:
    cells: list[str] = []
    while found := cell.match(text, at):
        doubled, escaped, bare, ending = found.groups()
        if bare is None:
            # Leading spaces are stripped, since they would later look like a sentence split at a comma.
            bare = (doubled.replace('""', '"') if escaped is None else escaped.replace('\\"', '"')).lstrip()
        cells.append(bare)
        at = found.end()
        if ending in ("\n", ""):
            break
        if len(cells) >= MAX_COLUMNS:
            if not (rest := blank.match(text, at)):
                raise too_many_columns_error()
            return cells, text.index("\n", rest.start()) + 1
    return cells, at


def find_separator(text: str, *, expected: bool = False) -> str:
    """The text's separator, or "" for plain lines. `expected` means that the file's extension is a table's."""
    if hint := SEPARATOR_HINT.match(text):
        return hint[1]
    sample = (len(text) > SAMPLE_LENGTH and text[:SAMPLE_LENGTH].rpartition("\n")[0]) or text[:SAMPLE_LENGTH]
    rows = [row[:1000] for row in sample.split("\n") if row.strip() and not row.startswith("# ")][:200]
    present = [mark for mark in FORMAT_NAMES if any(mark in row for row in rows)]
    named = {mark: header_strength(rows, mark) for mark in present}
    if named and max(named.values()):
        return max(named, key=named.__getitem__)
    if sum("\t" in row.strip() for row in rows) * 2 > len(rows) and has_tabs(text):
        return "\t"
    # Quoted cells may hold anything, line ends included.
    sample = re.sub(r'(?<![^\n,;|]) ?"(?:[^"]++|"")*+"(?![^\n,;|])', QUOTED_PLACEHOLDER, "\n".join(rows))
    rows = sample.split("\n")
    shares = {mark: sum(is_separator_in(row, mark) for row in rows) / len(rows) for mark in present if mark != "\t"}
    shares |= {mark: 1 for mark in shares if len(rows) > 1 and all(row.endswith(mark) for row in rows)}
    if len(rows) > 1 and all(map(is_definition, rows)):
        shares[","] = 1
    best = max(shares, key=shares.__getitem__, default="")
    # A few tabs may be second sides in a plain list, or strays in the cells of a table.
    if shares.get(best, 0) < 0.8 and has_tabs(text):
        return "\t"
    return best if best and shares[best] > (0.3 if expected else 0.5) else ""


def is_definition(row: str) -> bool:
    """Whether a row is a term, a comma with no space after it, and more words, as Quizlet writes them."""
    return bool(re.match(r"[^,]{1,40},[^\W\d]", row)) and not sentences.is_question(row)


def header_strength(rows: list[str], mark: str) -> int:
    """How many known column names the header has when split at `mark`, or 0 if that gives no header."""
    top = [
        TableLine(0, [cell.strip(' "') for cell in row.split(mark)[:MAX_COLUMNS]])
        for row in rows[: tables.HEADER_SEARCH_ROWS]
    ]
    top = [line for line in top if line.filled]
    if (at := tables.find_named_header(top)) is None or len(top[at].cells) < 2:
        return 0
    return sum(map(column_names.is_known, top[at].cells))


def has_tabs(text: str) -> bool:
    """Whether tabs separate sides. It checks every line, since only one card of a long list may have a second side."""
    if "\t" not in text:
        return False
    rows = [lines.without_marker(row[:1000].strip()) for _, row in islice(lines.numbered_lines(text), MAX_ROWS)]
    tabbed = [row.partition("\t") for row in rows if "\t" in row]
    return len(tabbed) * 2 > len(rows) or any(
        sentences.has_end_mark(one) or not two[0].islower() for one, _, two in tabbed
    )


def is_separator_in(row: str, mark: str) -> bool:
    """Whether `mark` occurs in the row as a separator, and not only as a sentence's punctuation."""
    cells = row.strip().split(mark)
    if len(cells) > 1 and (mark == "|" or "" in cells[:-1]):
        return True
    if len(cells) > 1 and cells[0].isdigit() and cells[1].lstrip()[:1].isupper():
        return True
    return any(is_cell_boundary(before, after, row) for before, after in pairwise(cells))


def is_cell_boundary(before: str, after: str, row: str) -> bool:
    if after.startswith(" "):
        # `Tea?, Coffee?`, but neither `“Tea?”, you ask` nor `At 3 a.m., who do you call?`.
        return before.endswith(("?", "？")) or (before.endswith(QUOTED_PLACEHOLDER) and not after[1:2].islower())
    if before.endswith(("?", "？", "!", ".", "。")):
        return True
    if not after or after[0] in "\"'”’" or (before[-1].isdigit() and re.match(r"\d{3}\b", after)):
        return False
    return after[0].isupper() or not sentences.has_end_mark(row)


def split_single_column(found: list[TableLine]) -> Table | None:
    """Splits a one-column table whose cells are whole CSV rows, or returns None.

    A spreadsheet saves a CSV like that after opening it with the wrong separator.
    """
    if any(len(line.filled) > 1 for line in found):
        return None
    rows = ["".join(line.cells) for line in found]
    top = [row[:1000] for row in rows[: tables.HEADER_SEARCH_ROWS]]
    mark = max(FORMAT_NAMES, key=lambda mark: header_strength(top, mark))
    if not header_strength(top, mark):
        return None
    pairs = zip(found, (row.replace("\n", " ") for row in rows), strict=True)
    return Table([inner for line, row in pairs for inner in split_rows(row, mark, first=line.number)], separator=mark)


def read(text: str, separator: str, header: bool | None = None) -> ParsedFile:
    if hint := SEPARATOR_HINT.match(text):
        text = text[hint.end() :]
    source = ParsedFile(make_notice(FORMAT_NAMES.get(separator, gettext_noop("a table"))))
    found = list(split_rows(text, separator))
    if again := split_single_column(found):
        found, separator = again.lines, again.separator
    for line in found:
        line.cells = [unguard(cell) if cell[:1] == "'" else cell for cell in line.cells]
    tables.add_table(source, Table(found, separator=separator), header)
    source.decimal_mark = {",": ".", ";": ",", "\t": "." if source.is_ours else ""}.get(separator, "")
    return source
