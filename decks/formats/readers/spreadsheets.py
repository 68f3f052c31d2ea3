"""The reader for xlsx, xls and ods workbooks. An archive's size is checked before calamine opens it."""

import datetime
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING
from xml.etree import ElementTree

from decks.formats.readers import column_names, column_roles, decoding, delimited, sentences, tables
from decks.formats.rows import (
    MAX_CELLS,
    MAX_ROWS,
    ErrorCell,
    NumericCell,
    ParsedFile,
    make_notice,
    too_many_rows_error,
    too_many_values_error,
    truncate,
)
from decks.pack import PackError, gettext_noop

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

ZIP_SIGNATURE, XLS_SIGNATURE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
MAX_UNPACKED_BYTES = 100 * 1024 * 1024
MAX_ARCHIVE_FILES = 2_000
# calamine holds the whole rectangle between a sheet's farthest cells.
MAX_AREA_CELLS = 4_000_000
FILLED_CELL = re.compile(rb'<(?:\w{1,9}:)?c r="([A-Z]{1,3})(\d{1,7})"[^<>/]{0,200}>')
# An error, or a formula with no cached result. calamine returns either as an empty cell.
VALUELESS_CELL = re.compile(
    rb'<c r="([A-Z]{1,3})(\d{1,7})"(?:[^<>]{0,200} t="e"[^<>/]{0,200}>'
    rb'|(?![^<>]{0,200} t="str")[^<>/]{0,200}><f\b[^<]*+(?:</f>)?(?:<v ?/>|<v></v>)?</c>)'
)

# What `zipfile` and calamine raise, besides their own errors, for an archive that is not as it should be.
LOW_LEVEL_ERRORS = (EOFError, LookupError, OSError, OverflowError, RuntimeError, ValueError)

ValuelessCells = list[tuple[int, int]]  # each such cell's row, from 1, and column, from 0


def is_workbook(data: bytes) -> bool:
    return data.startswith((ZIP_SIGNATURE, XLS_SIGNATURE))


@contextmanager
def workbook_errors() -> Iterator[None]:
    from python_calamine import CalamineError, PasswordError

    damaged = gettext_noop("This spreadsheet is damaged, or is not one. Save it again as xlsx or CSV.")
    try:
        yield
    except PackError:
        raise
    except PasswordError:
        message = gettext_noop("This spreadsheet has a password. Save a copy without one.")
        raise PackError(message, field="file") from None
    except (CalamineError, zipfile.BadZipFile, zlib.error, ElementTree.ParseError, *LOW_LEVEL_ERRORS) as error:
        raise PackError(damaged, field="file") from error
    except BaseException as error:
        # A panic in Rust arrives as a class that cannot be imported.
        if type(error).__name__ == "PanicException":
            raise PackError(damaged, field="file") from error
        raise


def read(data: bytes, header: bool | None = None) -> ParsedFile:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    source = ParsedFile(make_notice(gettext_noop("a spreadsheet")))
    with workbook_errors():
        valueless = inspect_archive(data) if data.startswith(ZIP_SIGNATURE) else {}
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        found = [(s, sheet_lines(source, book.get_sheet_by_name(s.name), valueless.get(s.name, []))) for s in sheets]
    found = [(sheet, lines) for sheet, lines in found if lines]
    has_header = any(tables.find_named_header(lines) is not None for _, lines in found)
    for sheet, lines in found:
        if has_header and header is None and is_notes_sheet(sheet.name, lines):
            message = gettext_noop("The sheet “%(name)s” may hold only notes, and was read too.")
            source.add_notice(message, name=truncate(sheet.name))
        if sheet.visible != SheetVisibleEnum.Visible:
            source.add_notice(gettext_noop("The hidden sheet “%(name)s” was read too."), name=truncate(sheet.name))
        part = sheet.name if len(found) > 1 else ""
        table = delimited.split_single_column(lines) or tables.Table(lines)
        # The name of a workbook's only sheet is a group only if it marks the cards as adult.
        groups = (sheet.name,) if part or column_names.is_adult_group(sheet.name) else ()
        tables.add_table(source, replace(table, part=part, groups=groups), header)
    return source


def is_notes_sheet(name: str, lines: list[tables.TableLine]) -> bool:
    """Whether a sheet looks like a cover or a note on the workbook."""
    cells = [cell for line in lines for cell in line.filled.values()]
    if tables.find_named_header(lines) is not None or any(map(sentences.is_question, cells)):
        return False
    return column_names.normalize(name) in (
        *column_names.METADATA_LIST_NAMES,
        "about",
        "cover",
        "info",
        "readme",
        "read me",
        "help",
        "settings",
    )


def inspect_archive(data: bytes) -> dict[str, ValuelessCells]:
    """Refuses an archive that is too large to open, and finds each sheet's cells that have no value."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES or len(parts) > MAX_ARCHIVE_FILES:
            raise PackError(gettext_noop("This spreadsheet unpacks to more than 100 MB, which is the limit."))
        if not any(part.filename.startswith("xl/") or part.filename == "content.xml" for part in parts):
            raise decoding.not_text_error()
        valueless, cells, rows = {}, 0, 0
        for part in parts:
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile
            # Asking for the declared size bounds the unpacking, and a part that is really longer fails its checksum.
            with archive.open(part) as packed:
                content = packed.read(part.file_size + 1)
            cells += content.count(b"</c>")
            if cells > MAX_CELLS or content.count(b"<si>") > MAX_CELLS:
                raise too_many_values_error()
            if "worksheets/" in part.filename:
                if (rows := rows + count_rows(content)) > MAX_ROWS + tables.HEADER_SEARCH_ROWS:
                    raise too_many_rows_error()
                if b'"e"' in content or b"<f" in content:
                    found = VALUELESS_CELL.findall(content)
                    valueless[part.filename.rpartition("/")[2]] = [(int(row), column_index(at)) for at, row in found]
        return {name: valueless.get(file, []) for name, file in sheet_files(archive)} if any(valueless.values()) else {}


def count_rows(sheet: bytes) -> int:
    """How many of a sheet's rows hold anything. Refuses one whose cells lie too far apart."""
    cells = FILLED_CELL.findall(sheet)
    rows = set(map(int, {row for _, row in cells}))
    last = max({letters for letters, _ in cells}, key=lambda letters: (len(letters), letters), default=b"A")
    if (column_index(last) + 1) * max(rows, default=0) > MAX_AREA_CELLS:
        message = gettext_noop("A sheet reaches as far as cell %(cell)s. Delete what lies far from the cards.")
        raise PackError(message, cell=f"{last.decode()}{max(rows)}")
    return len(rows)


def column_index(letters: bytes) -> int:
    return int(sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))) - 1


def sheet_files(archive: zipfile.ZipFile) -> Iterator[tuple[str, str]]:
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    files = {link.get("Id"): link.get("Target", "").rpartition("/")[2] for link in links}
    for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet"):
        link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
        yield sheet.get("name", ""), files.get(link, "")


def sheet_lines(source: ParsedFile, sheet: "CalamineSheet", valueless: ValuelessCells) -> list[tables.TableLine]:
    if sheet.start is None:
        return []
    if sheet.height * sheet.width > MAX_AREA_CELLS:
        raise too_many_values_error()
    top, left = sheet.start
    lines: dict[int, tables.TableLine] = {}
    for number, row in enumerate(sheet.to_python(), top + 1):
        if row.count("") < len(row):
            lines[number] = tables.TableLine(number, [""] * left + [cell_text(source, value) for value in row])
        if len(lines) > MAX_ROWS + tables.HEADER_SEARCH_ROWS:
            raise too_many_rows_error()
    fill_merged(lines, sheet)
    for number, at in valueless:
        cells = lines.setdefault(number, tables.TableLine(number, [])).cells
        cells += [""] * (at + 1 - len(cells))
        cells[at] = ErrorCell(f"#{column_roles.column_letter(at)}{number}")
    return [lines[number] for number in sorted(lines) if lines[number].filled]


def fill_merged(lines: dict[int, tables.TableLine], sheet: "CalamineSheet") -> None:
    """Copies the value of a vertically merged cell, such as a flag or a category, into each row that it spans."""
    budget = MAX_CELLS
    for (top, left), (bottom, _right) in sheet.merged_cell_ranges or ():
        if (first := lines.get(top + 1)) and left < len(first.cells):
            if (budget := budget - max(0, bottom - top)) < 0:
                raise too_many_values_error()
            for line in filter(None, map(lines.get, range(top + 2, bottom + 2))):
                line.cells[left] = first.cells[left]


def cell_text(source: ParsedFile, value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return NumericCell(str(value).removesuffix(".0"))
    source.add_notice(
        gettext_noop("Some cells hold dates or times, which a spreadsheet may have made of what was typed.")
    )
    return value.isoformat() if isinstance(value, datetime.date | datetime.time) else str(value)
