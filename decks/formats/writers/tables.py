r"""Writing CSV, TSV and xlsx, with one card in each row.

The formula guard. A spreadsheet runs a CSV cell that starts with `=`, `+`, `-` or `@` (or their full-width forms), so
`guard` puts an apostrophe before it. A cell that already has apostrophes before such a sign gets one more, which makes
`unguard(guard(text)) == text` for every text: `=1` is written `'=1`, `'=1` is written `''=1`, and `'Tis` stays as it
is. It covers every text cell of a CSV or TSV: id, question, source, and the choices or tags once joined. An xlsx cell
has a type, so it is never guarded, and must not be unguarded.

Choices and tags are joined by `|`, and a bar inside one is written `\|`. Backslashes are not doubled: an item that ends
in one gets a space before the next bar, which reading trims away.
"""

import csv
import io
import re
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any

import xlsxwriter

from decks.pack import Card, Pack, Side

COLUMN_WIDTHS = {
    "id": 11,
    "standard": 60,
    "standard_choices": 28,
    "standard_min": 16,
    "standard_max": 16,
    "extended": 60,
    "extended_choices": 28,
    "extended_min": 16,
    "extended_max": 16,
    "adult": 9,
}
COLUMNS = tuple(COLUMN_WIDTHS)
# These follow, in a table where some card has a tag or a source.
LABEL_COLUMN_WIDTHS = {"tags": 28, "source": 40}
FORMULA = re.compile("'*[-=+@－＝＋＠]")

Cell = str | float


def guard(text: str) -> str:
    return f"'{text}" if FORMULA.match(text) else text


def unguard(text: str) -> str:
    return text.removeprefix("'") if FORMULA.match(text) else text


def join_choices(choices: tuple[str, ...]) -> str:
    return "|".join(choice.replace("|", r"\|") + " " * choice.endswith("\\") for choice in choices).rstrip()


def side_cells(side: Side | None) -> tuple[Cell, ...]:
    return (side.text, join_choices(side.choices), *(side.range or ("", ""))) if side else ("",) * 4


def card_cells(card: Card) -> tuple[Cell, ...]:
    sides = (*side_cells(card.standard), *side_cells(card.extended))
    return (card.id, *sides, "yes" if card.adult else "no", join_choices(card.tags), card.source)


def column_widths(pack: Pack) -> dict[str, int]:
    has_labels = any(card.tags or card.source for card in pack.cards)
    return COLUMN_WIDTHS | LABEL_COLUMN_WIDTHS if has_labels else COLUMN_WIDTHS


def write_csv(pack: Pack, dialect: type[csv.Dialect] = csv.excel) -> bytes:
    out = io.StringIO()
    writer = csv.writer(out, dialect)
    columns = column_widths(pack)
    writer.writerow(columns)
    for card in pack.cards:
        writer.writerow(
            guard(cell) if isinstance(cell, str) else f"{Decimal(str(cell)):f}"
            for cell in card_cells(card)[: len(columns)]
        )
    # Without the byte order mark, Excel reads the file in the computer's own code page.
    return out.getvalue().encode("utf-8-sig")


def write_tsv(pack: Pack) -> bytes:
    return write_csv(pack, csv.excel_tab)


def write_text(sheet: Any, row: int, column: int, text: str) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take this for its own markup, and copy it into the file unescaped.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    elif text:
        sheet.write_string(row, column, text)


def write_xlsx(pack: Pack) -> bytes:
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True}) as book:
        # A fixed date, so that the bytes depend on the pack alone.
        created = datetime(2000, 1, 1, tzinfo=UTC)
        book.set_properties({"title": pack.title, "author": ", ".join(pack.authors), "created": created})
        # The text format keeps a cell from turning into a formula or a date when someone edits it.
        text = {"num_format": "@", "text_wrap": True, "valign": "top"}
        plain, red = book.add_format(text), book.add_format(text | {"font_color": "#B8282E"})
        number = book.add_format({"valign": "top"})
        styles = [plain, plain, plain, number, number, red, red, number, number, plain, plain, plain]
        columns = column_widths(pack)
        sheet = book.add_worksheet("Cards")
        for column, width in enumerate(columns.values()):
            sheet.set_column(column, column, width, styles[column])
        sheet.write_row(0, 0, list(columns), book.add_format({"bold": True, "bottom": 1}))
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(pack.cards), len(columns) - 1)
        for row, card in enumerate(pack.cards, 1):
            for column, cell in enumerate(card_cells(card)):
                if not isinstance(cell, str):
                    sheet.write_number(row, column, cell)
                else:
                    write_text(sheet, row, column, cell)
    return out.getvalue()
