"""The printable PDF, typeset by Typst. Texts reach the templates as JSON, so none is ever read as markup."""

import json
import math
import re
import shutil
import tempfile
import unicodedata
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import Any

from decks.formats.writers.pdf import strings
from decks.formats.writers.pdf.layout import PAPER_SIZES_MM, Layout
from decks.kinds import DECK_KINDS
from decks.pack import Card, License, Pack, Side

TEMPLATES = Path(__file__).parent
# Whichever are installed. After these, Typst tries every other font on the computer, and the serif that it carries.
FONTS = ("Inter", "Roboto", "Noto Sans", "Helvetica Neue", "Segoe UI", "Arial", "Liberation Sans", "DejaVu Sans")
HAN_FONTS = {
    "ja": ("Noto Sans CJK JP", "Hiragino Sans", "Yu Gothic"),
    "ko": ("Noto Sans CJK KR", "Apple SD Gothic Neo", "Malgun Gothic"),
    "zh": ("Noto Sans CJK SC", "PingFang SC", "Microsoft YaHei"),
}
NONCHARACTER = "\U0010ffff"
GLYPH = re.compile(rb'href="#(g\w+)"')
PAGE_MARKER = re.compile(rb"/Type\s*/Page\b")
# With no date, the same pack gives the same bytes.
PDF_OPTIONS = {"timestamp": 0, "pdf_tags": False}
MAX_UNSPLIT_CARDS, CARDS_PER_PART = 250, 45
TYPICAL_CARD_BYTES = 200
PROBE_BATCH_SIZE = 1000
MAX_WARNING_ITEMS = 60
PREVIEW_PPI = 80

Job = dict[str, Any]


@dataclass(frozen=True, slots=True)
class TypesetPDF:
    data: bytes
    missing: str  # the characters that no font has; the file then starts with a warning


@dataclass(frozen=True, slots=True)
class Preview:
    pages: list[bytes]  # the first sheet's front, and its back if it has one, as PNG
    missing: str  # in any card
    sheets: int  # of paper, for the whole file


def write(pack: Pack) -> bytes:
    return typeset(prepare_job(pack, Layout())).data


def prepare_job(pack: Pack, layout: Layout, *, translate: strings.Translate = str, language: str = "en") -> Job:
    """All that the templates need, as plain data. `language` is the one that `translate` gives."""
    written_in, spoken = (code.partition("-")[0].lower() for code in (pack.language, language))
    licence = translate(strings.RESERVED) if pack.license == License.RESERVED else pack.license.value
    version = f"v{pack.version}" if pack.version else ""
    kind = DECK_KINDS[pack.kind]
    return asdict(layout) | {
        "paper": PAPER_SIZES_MM[layout.paper],
        "columns": layout.columns,
        "rows": layout.rows,
        "fonts": [*FONTS, *HAN_FONTS.get(written_in, HAN_FONTS["ja"])],
        "accent": kind.colour,
        "pieces": kind.printed.pieces,
        "score_pad": kind.printed.score_pad,
        "title": text_with_direction(pack.title),
        "authors": pack.authors,
        "credit": [part for part in (", ".join(pack.authors)[:80], version, licence) if part],
        "cards_language": written_in,
        "language": spoken,
        "words": strings.translated(kind, translate),
        "cards": [card_data(card) for card in pack.cards],
    }


def card_data(card: Card) -> dict[str, Any]:
    return {
        "adult": card.adult,
        "source": card.source,
        "standard": side_data(card.standard),
        "extended": card.extended and side_data(card.extended),
    }


def side_data(side: Side) -> dict[str, Any]:
    return text_with_direction(side.text) | {"choices": side.choices}


def text_with_direction(text: str) -> dict[str, Any]:
    """The text and its direction, which its first letter decides, as with HTML's `dir="auto"`."""
    strong = (kind for kind in map(unicodedata.bidirectional, text) if kind in ("L", "R", "AL"))
    return {"text": text, "rtl": next(strong, "L") != "L"}


@cache
def load_fonts() -> Any:
    # Only the process that typesets pays for loading Typst.
    import typst

    return typst.Fonts()


def render(template: str, job: Job, **options: Any) -> Any:
    import typst

    compiler = typst.Compiler(TEMPLATES / template, font_paths=load_fonts(), sys_inputs={"job": json.dumps(job)})
    return compiler.compile(**options)


def as_pages(rendered: bytes | list[bytes]) -> list[bytes]:
    return rendered if isinstance(rendered, list) else [rendered]


def missing_characters(job: Job) -> str:
    """The job's characters that no installed font has.

    Typst draws a box for these with no warning. So each character is typeset on a page of its own, and its glyph
    is compared with that of a Unicode noncharacter.
    """
    characters, missing = sorted({character for text in all_strings(job) for character in text}), ""
    for start in range(0, len(characters), PROBE_BATCH_SIZE):
        batch = characters[start : start + PROBE_BATCH_SIZE]
        pages = render("probe.typ", {"fonts": job["fonts"], "characters": [NONCHARACTER, *batch]}, format="svg")
        box, *drawn = (set(GLYPH.findall(page)) for page in pages)
        missing += "".join(character for character, glyphs in zip(batch, drawn, strict=True) if glyphs & box)
    return missing


def typeset(job: Job) -> TypesetPDF:
    missing = missing_characters(job)
    parts = [
        render("main.typ", part, **PDF_OPTIONS)
        for part in split_job(job | {"missing": missing_characters_warning(job, missing)})
    ]
    if len(parts) == 1:
        return TypesetPDF(parts[0], missing)
    with tempfile.TemporaryDirectory() as folder:
        for number, part in enumerate(parts):
            Path(folder, f"{number}.pdf").write_bytes(part)
        binding = job | {"cards": [], "pages": [len(PAGE_MARKER.findall(part)) for part in parts]}
        return TypesetPDF(render(shutil.copy(TEMPLATES / "bind.typ", folder), binding, **PDF_OPTIONS), missing)


def preview(job: Job) -> Preview:
    first = {"cards": job["cards"][: job["columns"] * job["rows"]], "missing": None, "box": False, "whole": False}
    pages, missing = as_pages(render("main.typ", job | first, format="png", ppi=PREVIEW_PPI)), missing_characters(job)
    return Preview(pages, missing, count_sheets(job, missing))


def count_sheets(job: Job, missing: str) -> int:
    """The number of sheets of paper. The box and the warning must be typeset, since their length varies."""
    sheets: int = math.ceil(len(job["cards"]) / (job["columns"] * job["rows"]))
    if job["box"] or missing:
        rest = render(
            "main.typ",
            job | {"cards": [], "missing": missing_characters_warning(job, missing), "whole": False},
            **PDF_OPTIONS,
        )
        sheets += math.ceil(len(PAGE_MARKER.findall(rest)) / (2 if job["side"] == "both" else 1))
    return sheets


def memory_weight(cards: list[Job]) -> float:
    """The memory needed to typeset these, counted in typical cards, which take a third of a megabyte each."""
    return sum(max(1, len("".join(all_strings(card)).encode()) / TYPICAL_CARD_BYTES) for card in cards)


def split_job(job: Job) -> Iterator[Job]:
    """Split a large deck into jobs of a few sheets each, to limit memory. `typeset` joins the results."""
    cards, per_sheet = job["cards"], job["columns"] * job["rows"]
    parts = [cards]
    if memory_weight(cards) > MAX_UNSPLIT_CARDS:
        parts = [cards[:per_sheet]]
        for start in range(per_sheet, len(cards), per_sheet):
            sheet = cards[start : start + per_sheet]
            if memory_weight(parts[-1] + sheet) > CARDS_PER_PART:
                parts.append([])
            parts[-1] += sheet
    for part in parts:
        first, last = part is parts[0], part is parts[-1]
        ends = {"missing": job["missing"] if first else None, "box": job["box"] and last, "whole": first and last}
        yield job | ends | {"cards": part}


def all_strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from all_strings(item)


def character_name(character: str) -> str:
    return f"U+{ord(character):04X} {unicodedata.name(character, '')}".rstrip()


def missing_characters_warning(job: Job, missing: str) -> dict[str, list[str]] | None:
    if not missing:
        return None
    absent = set(missing)
    cards = [str(n) for n, card in enumerate(job["cards"], 1) if not absent.isdisjoint("".join(all_strings(card)))]
    return {"characters": truncate_list([*map(character_name, missing)]), "cards": truncate_list(cards)}


def truncate_list(items: list[str]) -> list[str]:
    return (
        items
        if len(items) <= MAX_WARNING_ITEMS
        else [*items[:MAX_WARNING_ITEMS], f"… +{len(items) - MAX_WARNING_ITEMS}"]
    )
