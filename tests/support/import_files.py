"""Builds files to import, and describes the cards read from them in a short notation."""

import io
import json

import xlsxwriter

from decks.formats import reading
from decks.formats.import_result import Adjustments


def read(content, name="", kind=None, **adjustments):
    if not isinstance(content, str | bytes):
        content = json.dumps(content, ensure_ascii=False)
    data = content.encode() if isinstance(content, str) else content
    return reading.read(data, name=name, kind=kind, adjustments=Adjustments(**adjustments))


def describe_card(card):
    """Describes a card as `Front? [a|b] / Back? (1-9) *`, where the star marks a black card."""

    def side(side):
        choices = f" [{'|'.join(side.choices)}]" if side.choices else ""
        return side.text + choices + (" ({}-{})".format(*side.range) if side.range else "")

    return " / ".join(map(side, card.sides)) + " *" * card.adult


def describe_cards(found):
    return [describe_card(card) for card in found.pack.cards]


def cards(content, name="", **options):
    """Describes the cards of a file, which must have no bad row."""
    found = read(content, name, **options)
    assert list(map(str, found.bad_rows)) == []
    return describe_cards(found)


def notices_text(found):
    return "\n".join(map(str, found.notices))


def workbook(arrange=None, **sheets):
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True, "default_date_format": "d-mmm"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
        if arrange:
            arrange(*book.worksheets())
    return out.getvalue()
