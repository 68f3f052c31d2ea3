"""A viewer's sight as HTML regions. Each distinct part is rendered once, for everyone who sees the same."""

from functools import lru_cache
from zlib import crc32

from django.utils import translation
from django.utils.html import format_html

from play import stencils
from play.pools import Pool
from play.rules.base import Refused
from play.rules.parts import Part, Status
from play.rules.room.parts import Frame, Play
from play.stencils import kind_of

Sight = tuple[Frame, Play]
REGIONS = (Frame._fields, Play._fields)
# Stands in each form until an HTTP response fills it in. Escaped text can never contain it.
CSRF = "<!--csrf-->"
RECENT = 256  # regions, which a room's sockets ask for one after another


def forget() -> None:
    stencils.forget()
    region.cache_clear()


@lru_cache(RECENT)
def region(name: str, kind: type, part: Part | None, language: str, pool: Pool) -> str:
    """`data-v` lets a page that is sent everything, as on reconnecting, leave alone what it already has."""
    html = stencils.render(language, pool, kind, part) if part is not None else ""
    phase = f' data-phase="{part.phase}"{" data-yours" * part.yours}' if isinstance(part, Status) else ""
    return f'<div id="{name}" data-v="{crc32((phase + html).encode()):x}"{phase}>{html}</div>'


def regions(sight: Sight, language: str, pool: Pool) -> dict[str, str]:
    return {
        name: region(name, kind_of(part), part, language, pool)
        for names, parts in zip(REGIONS, sight, strict=True)
        for name, part in zip(names, parts, strict=True)
    }


def changes(shown: Sight | None, sight: Sight, language: str, pool: Pool) -> str:
    if shown is None:
        return "".join(regions(sight, language, pool).values())
    return "".join(
        [
            region(name, kind_of(new), new, language, pool)
            for names, olds, news in zip(REGIONS, shown, sight, strict=True)
            if olds is not news
            for name, old, new in zip(names, olds, news, strict=True)
            if old is not new and (type(old) is not type(new) or old != new)
        ]
    )


def explain(refused: Refused) -> str:
    return translation.gettext(refused.message) % refused.params


def reply(nonce: str, refused: Refused | None, language: str) -> str:
    """Says that a move was saved, or why it was not."""
    if refused is None:
        return f'<div id="reply" data-nonce="{nonce}"></div>'
    with translation.override(language):
        return format_html('<div id="reply" data-nonce="{}" data-refused>{}</div>', nonce, explain(refused))
