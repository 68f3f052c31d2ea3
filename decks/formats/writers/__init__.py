"""The table of export formats, each of which writes a pack as a file."""

from collections.abc import Callable
from dataclasses import dataclass

from decks.formats.writers import lines, pack_json, pdf, tables
from decks.pack import Pack


@dataclass(frozen=True, slots=True)
class Format:
    media_type: str
    write: Callable[[Pack], bytes]


# By file extension.
FORMATS = {
    "json": Format("application/json", pack_json.write),
    "csv": Format("text/csv; charset=utf-8", tables.write_csv),
    "tsv": Format("text/tab-separated-values; charset=utf-8", tables.write_tsv),
    "xlsx": Format("application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", tables.write_xlsx),
    "txt": Format("text/plain; charset=utf-8", lines.write),
    "pdf": Format("application/pdf", pdf.write),
}


def write(pack: Pack, format: str) -> bytes:
    """The pack as a file of this format. The same pack always gives the same bytes."""
    return FORMATS[format].write(pack)
