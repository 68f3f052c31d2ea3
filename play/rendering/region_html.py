"""Renders a viewer's page as HTML regions. Each distinct region is rendered once, for everyone who sees it."""

from functools import lru_cache
from itertools import compress, count
from operator import is_not
from zlib import crc32

from django.utils import translation
from django.utils.html import format_html

from play.pools import Pool
from play.rendering import refusals, template_cache
from play.rendering.template_cache import type_of
from play.rules.base import MoveRefused
from play.rules.parts import Part, Status
from play.rules.room.parts import FrameRegions, GameRegions

PageParts = tuple[FrameRegions, GameRegions]
REGION_NAMES = (FrameRegions._fields, GameRegions._fields)
# An HTTP response replaces this with the CSRF input in each form. Escaped text can never contain it.
CSRF_PLACEHOLDER = "<!--csrf-->"
CACHE_SIZE = 256  # small, since a room's sockets ask for the same regions one after another
# Each region's latest change: the old part, the new one, the language, the pool, and the HTML to send.
latest_changes: dict[str, tuple[Part | None, Part | None, str, Pool, str]] = {}


@lru_cache(CACHE_SIZE)
def render_region(name: str, kind: type, part: Part | None, language: str, pool: Pool) -> str:
    """Render one region. Its checksum, `data-v`, lets a page that reconnects keep the regions that are unchanged."""
    html = template_cache.render(language, pool, kind, part) if part is not None else ""
    phase = f' data-phase="{part.phase}"{" data-yours" * part.yours}' if isinstance(part, Status) else ""
    return f'<div id="{name}" data-v="{crc32((phase + html).encode()):x}"{phase}>{html}</div>'


def render_all(page_parts: PageParts, language: str, pool: Pool) -> dict[str, str]:
    return {
        name: render_region(name, type_of(part), part, language, pool)
        for names, parts in zip(REGION_NAMES, page_parts, strict=True)
        for name, part in zip(names, parts, strict=True)
    }


def render_changes(shown: PageParts | None, page_parts: PageParts, language: str, pool: Pool) -> str:
    """Render the regions that differ from `shown`, or all of them if it is None."""
    if shown is None:
        return "".join(render_all(page_parts, language, pool).values())
    html = ""
    for names, olds, news in zip(REGION_NAMES, shown, page_parts, strict=True):
        if olds is news:
            continue
        for at in compress(count(), map(is_not, olds, news)):
            name, old, new = names[at], olds[at], news[at]
            # Most of a table's sockets go from one same object to another, so only the first compares and hashes them.
            latest = latest_changes.get(name)
            if not (latest and latest[1] is new and latest[0] is old and latest[2] == language and latest[3] is pool):
                region = render_region(name, type_of(new), new, language, pool) if differs(old, new) else ""
                latest = latest_changes[name] = (old, new, language, pool, region)
            html += latest[4]
    return html


def differs(old: Part | None, new: Part | None) -> bool:
    """Two named tuples with equal fields are equal, so their types are compared too."""
    return type(old) is not type(new) or old != new


def has_changed(shown: PageParts, page_parts: PageParts) -> bool:
    return any(any(map(differs, olds, news)) for olds, news in zip(shown, page_parts, strict=True))


def render_reply(nonce: str, refused: MoveRefused | None, language: str) -> str:
    """Render the reply to a move: empty if it was saved, or else the reason that it was refused."""
    if refused is None:
        return f'<div id="reply" data-nonce="{nonce}"></div>'
    with translation.override(language):
        return format_html('<div id="reply" data-nonce="{}" data-refused>{}</div>', nonce, refusals.translate(refused))
