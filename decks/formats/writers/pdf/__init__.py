"""The print-and-play PDF, set by Typst. Texts reach the templates as JSON, so none is ever read as markup."""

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

from decks.formats.writers.pdf import wording
from decks.formats.writers.pdf.layout import PAPERS, Layout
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
PAGE = re.compile(rb"/Type\s*/Page\b")
# With no date, the same pack gives the same bytes.
PDF = {"timestamp": 0, "pdf_tags": False}
AT_ONCE, PART = 250, 45
ORDINARY_BYTES = 200
PROBED = 1000
MAX_NAMED = 60
PREVIEW_PPI = 80

Job = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Printed:
    data: bytes
    missing: str  # the characters that no font has; the file then starts with a warning


@dataclass(frozen=True, slots=True)
class Preview:
    pages: list[bytes]  # the first sheet's front, and its back if it has one, as PNG
    missing: str  # in any card
    sheets: int  # of paper, for the whole file


def write(pack: Pack) -> bytes:
    return typeset(prepare(pack, Layout())).data


def prepare(pack: Pack, layout: Layout, *, translate: wording.Translate = str, language: str = "en") -> Job:
    """All that the templates need, as plain data. `language` is the one that `translate` gives."""
    written_in, spoken = (code.partition("-")[0].lower() for code in (pack.language, language))
    licence = translate(wording.RESERVED) if pack.license == License.RESERVED else pack.license.value
    version = f"v{pack.version}" if pack.version else ""
    return asdict(layout) | {
        "paper": PAPERS[layout.paper],
        "columns": layout.columns,
        "rows": layout.rows,
        "fonts": [*FONTS, *HAN_FONTS.get(written_in, HAN_FONTS["ja"])],
        "kind": pack.kind.value,
        "title": phrase(pack.title),
        "authors": pack.authors,
        "credit": [part for part in (", ".join(pack.authors)[:80], version, licence) if part],
        "cards_language": written_in,
        "language": spoken,
        "words": wording.words(pack.kind, translate),
        "cards": [faces(card) for card in pack.cards],
    }


def faces(card: Card) -> dict[str, Any]:
    return {"adult": card.adult, "standard": face(card.standard), "extended": card.extended and face(card.extended)}


def face(side: Side) -> dict[str, Any]:
    return phrase(side.text) | {"choices": side.choices}


def phrase(text: str) -> dict[str, Any]:
    """Like HTML's `dir="auto"`, the first letter decides the direction."""
    strong = (kind for kind in map(unicodedata.bidirectional, text) if kind in ("L", "R", "AL"))
    return {"text": text, "rtl": next(strong, "L") != "L"}


@cache
def fonts() -> Any:
    # Only the process that typesets pays for loading Typst.
    import typst

    return typst.Fonts()


def render(template: str, job: Job, **options: Any) -> Any:
    import typst

    compiler = typst.Compiler(TEMPLATES / template, font_paths=fonts(), sys_inputs={"job": json.dumps(job)})
    return compiler.compile(**options)


def pages_of(rendered: bytes | list[bytes]) -> list[bytes]:
    return rendered if isinstance(rendered, list) else [rendered]


def unprintable(job: Job) -> str:
    """Typst draws a box for a character that no font has, and says nothing.

    So each one is set on a page of its own, and compared with what a character that can never exist gives.
    """
    characters, missing = sorted({character for text in texts(job) for character in text}), ""
    for start in range(0, len(characters), PROBED):
        batch = characters[start : start + PROBED]
        pages = render("probe.typ", {"fonts": job["fonts"], "characters": [NONCHARACTER, *batch]}, format="svg")
        box, *drawn = (set(GLYPH.findall(page)) for page in pages)
        missing += "".join(character for character, glyphs in zip(batch, drawn, strict=True) if glyphs & box)
    return missing


def typeset(job: Job) -> Printed:
    missing = unprintable(job)
    parts = [render("main.typ", part, **PDF) for part in split(job | {"missing": warning(job, missing)})]
    if len(parts) == 1:
        return Printed(parts[0], missing)
    with tempfile.TemporaryDirectory() as folder:
        for number, part in enumerate(parts):
            Path(folder, f"{number}.pdf").write_bytes(part)
        binding = job | {"cards": [], "pages": [len(PAGE.findall(part)) for part in parts]}
        return Printed(render(shutil.copy(TEMPLATES / "bind.typ", folder), binding, **PDF), missing)


def preview(job: Job) -> Preview:
    first = {"cards": job["cards"][: job["columns"] * job["rows"]], "missing": None, "box": False, "whole": False}
    pages, missing = pages_of(render("main.typ", job | first, format="png", ppi=PREVIEW_PPI)), unprintable(job)
    return Preview(pages, missing, count_sheets(job, missing))


def count_sheets(job: Job, missing: str) -> int:
    """The cards' sheets are counted. The box and the warning are typeset, since their length depends on the text."""
    sheets: int = math.ceil(len(job["cards"]) / (job["columns"] * job["rows"]))
    if job["box"] or missing:
        rest = render("main.typ", job | {"cards": [], "missing": warning(job, missing), "whole": False}, **PDF)
        sheets += math.ceil(len(PAGE.findall(rest)) / (2 if job["side"] == "both" else 1))
    return sheets


def weight(cards: list[Job]) -> float:
    """In ordinary cards, for each of which Typst needs a third of a megabyte."""
    return sum(max(1, len("".join(texts(card)).encode()) / ORDINARY_BYTES) for card in cards)


def split(job: Job) -> Iterator[Job]:
    """To bound the memory, a large deck is set a few sheets at a time, then bound."""
    cards, per_sheet = job["cards"], job["columns"] * job["rows"]
    parts = [cards]
    if weight(cards) > AT_ONCE:
        parts = [cards[:per_sheet]]
        for start in range(per_sheet, len(cards), per_sheet):
            sheet = cards[start : start + per_sheet]
            if weight(parts[-1] + sheet) > PART:
                parts.append([])
            parts[-1] += sheet
    for part in parts:
        first, last = part is parts[0], part is parts[-1]
        ends = {"missing": job["missing"] if first else None, "box": job["box"] and last, "whole": first and last}
        yield job | ends | {"cards": part}


def texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from texts(item)


def name_of(character: str) -> str:
    return f"U+{ord(character):04X} {unicodedata.name(character, '')}".rstrip()


def warning(job: Job, missing: str) -> dict[str, list[str]] | None:
    if not missing:
        return None
    absent = set(missing)
    cards = [str(n) for n, card in enumerate(job["cards"], 1) if not absent.isdisjoint("".join(texts(card)))]
    return {"characters": some([*map(name_of, missing)]), "cards": some(cards)}


def some(items: list[str]) -> list[str]:
    return items if len(items) <= MAX_NAMED else [*items[:MAX_NAMED], f"… +{len(items) - MAX_NAMED}"]
