"""Renders a viewer's page as HTML regions. Each distinct region is rendered once, for everyone who sees it."""

from functools import lru_cache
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
    return "".join(
        [
            render_region(name, type_of(new), new, language, pool)
            for names, olds, news in zip(REGION_NAMES, shown, page_parts, strict=True)
            if olds is not news
            for name, old, new in zip(names, olds, news, strict=True)
            if old is not new and (type(old) is not type(new) or old != new)
        ]
    )


def render_reply(nonce: str, refused: MoveRefused | None, language: str) -> str:
    """Render the reply to a move: empty if it was saved, or else the reason that it was refused."""
    if refused is None:
        return f'<div id="reply" data-nonce="{nonce}"></div>'
    with translation.override(language):
        return format_html('<div id="reply" data-nonce="{}" data-refused>{}</div>', nonce, refusals.translate(refused))
