"""Writing a sheet that has each text of a deck beside its translation. `formats.languages` reads it back."""

import csv
import io
from collections.abc import Sequence
from decimal import Decimal

import xlsxwriter

from decks.formats.writers import tables
from decks.pack import Card

Table = dict[str, list[str]]  # by column name


def table(pairs: Sequence[tuple[Card, Card | None]], original_language: str, language: str) -> Table:
    """Return the columns for these originals and their translations. Those that no card needs are left out."""

    def cells(card: Card | None) -> dict[str, str]:
        values = tables.card_cells(card) if card else [""] * len(tables.COLUMNS)
        texts = (value if isinstance(value, str) else f"{Decimal(str(value)):f}" for value in values)
        return dict(zip(tables.COLUMNS, texts, strict=False))

    rows = [(cells(original), cells(card)) for original, card in pairs]
    columns: Table = {"id": [original["id"] for original, _ in rows]}
    for name in ("standard", "standard_choices", "extended", "extended_choices"):
        if name == "standard" or any(original[name] or card[name] for original, card in rows):
            columns[f"{name}_{original_language}"] = [original[name] for original, _ in rows]
            columns[f"{name}_{language}"] = [card[name] for _, card in rows]
    for name in ("standard_min", "standard_max", "extended_min", "extended_max"):
        if any(values := [card[name] or original[name] for original, card in rows]):
            columns[name] = values
    return columns


def write_csv(columns: Table) -> bytes:
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(columns)
    writer.writerows(map(tables.guard, row) for row in zip(*columns.values(), strict=True))
    return out.getvalue().encode("utf-8-sig")


def write_xlsx(columns: Table) -> bytes:
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True}) as book:
        text = book.add_format({"num_format": "@", "text_wrap": True, "valign": "top"})
        sheet = book.add_worksheet("Cards")
        sheet.write_row(0, 0, list(columns), book.add_format({"bold": True, "bottom": 1}))
        sheet.freeze_panes(1, 0)
        for column, (name, values) in enumerate(columns.items()):
            sheet.set_column(column, column, tables.COLUMN_WIDTHS.get(name, 45), text)
            for row, value in enumerate(values, 1):
                tables.write_text(sheet, row, column, value)
    return out.getvalue()
