"""Import files that exceed each limit, with the text that their error must contain."""

import io
import json
import zipfile
from collections.abc import Callable

import xlsxwriter

LONG_TEXT = "a" * 32_000
NEARLY_MAX_BYTES = 16 * 1024 * 1024 - 1024


def filled(piece: str, start: str = "", end: str = "") -> bytes:
    """A file just under the size limit, made by repeating `piece`."""
    return (start + piece * (NEARLY_MAX_BYTES // len(piece.encode())) + end).encode()


def questions(count: int, line: str = "{}\n") -> bytes:
    return "".join(line.format(f"Who is number {n}?") for n in range(count)).encode()


def workbook(*cells: tuple[int, int, str]) -> bytes:
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        for cell in cells:
            sheet.write_string(*cell)
    return out.getvalue()


def with_sheet(piece: bytes, megabytes: int, *, declared: int | None = None) -> bytes:
    """A workbook whose sheet is `piece` over and over. With `declared`, the archive understates its size."""
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(workbook((0, 0, "Who?")))) as old, zipfile.ZipFile(out, "w", 8, True, 1) as new:
        for name in old.namelist():
            with new.open(name, "w") as part:
                if "worksheets/" not in name:
                    part.write(old.read(name))
                    continue
                part.write(b"<worksheet><sheetData>")
                for _ in range(megabytes):
                    part.write(piece * (2**20 // len(piece)))
                part.write(b"</sheetData></worksheet>")
        if declared:
            new.getinfo("xl/worksheets/sheet1.xml").file_size = declared
    return out.getvalue()


def alias_bomb() -> bytes:
    levels = [f"l{n}: &l{n} [{', '.join([f'*l{n - 1}'] * 9)}]" for n in range(1, 12)]
    return "\n".join(["l0: &l0 ['Who?']", *levels]).encode()


def heavy_pack() -> bytes:
    cards = [{"standard": {"text": f"{n}" + "傘" * 295}} for n in range(10_000)]
    return json.dumps({"title": "Heavy", "kind": "personal", "cards": cards}, ensure_ascii=False).encode()


CARDS, VALUES, DEEP = "10,000 cards", "far more values", "20 levels"
FILES: dict[str, tuple[Callable[[], bytes], str]] = {
    "17-mb.txt": (lambda: b"Who?\n" * 3_600_000, "16 MB"),
    "10001-cards.txt": (lambda: questions(10_001), CARDS),
    "10001-cards.md": (lambda: questions(10_001, "- **{}**\n"), CARDS),
    "10001-cards.yaml": (lambda: questions(10_001, "- text: {}\n  nsfw: no\n"), CARDS),
    "10001-cards.csv": (lambda: b"question,adult\n" + questions(10_001, '"{}",no\n'), CARDS),
    "10001-cards.xlsx": (lambda: workbook(*((n, 0, f"Who is {n}?") for n in range(10_001))), CARDS),
    "9-mb-of-text.json": (heavy_pack, "8 MB of text"),
    "endless-lines.txt": (lambda: filled("a\n"), CARDS),
    "endless-items.md": (lambda: filled("- a\n", "# All\n"), CARDS),
    "endless-rows.csv": (lambda: filled('"a",b\n', "question,back\n"), CARDS),
    "endless-cells.csv": (lambda: filled("a,", "question,"), "200 columns"),
    "endless-list.json": (lambda: filled('"",', "[", '""]'), VALUES),
    "endless-lists.json": (lambda: filled("[],", "[", "[]]"), VALUES),
    "endless-records.jsonl": (lambda: filled('{"text": "a"}\n'), VALUES),
    "endless-list.yaml": (lambda: filled("- a\n"), CARDS),
    "endless-tags.txt": (lambda: filled("<a " * 300 + "\n", "#separator:tab\n#html:true\n"), VALUES),
    "21-levels.json": (lambda: b"[" * 21 + b'"Who?"' + b"]" * 21, DEEP),
    "endless-levels.json": (lambda: b"[" * 500_000, DEEP),
    "endless-levels.yaml": (lambda: filled("[", "a: "), DEEP),
    "alias-bomb.yaml": (alias_bomb, VALUES),
    "zip-bomb.xlsx": (lambda: with_sheet(b" ", 101), "100 MB"),
    "zip-bomb-with-false-size.xlsx": (lambda: with_sheet(b" ", 101, declared=1000), "damaged"),
    "endless-cells.xlsx": (lambda: with_sheet(b"<row><c><v>1</v></c></row>", 99), VALUES),
    "far-corner.xlsx": (lambda: workbook((0, 0, "Who?"), (1_048_575, 16_383, "x")), "XFD1048576"),
    "one-string-many-times.xlsx": (
        lambda: workbook(*((n // 20, n % 20, LONG_TEXT) for n in range(20_000))),
        "512 MB",
    ),
}
