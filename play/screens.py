"""A viewer's sight as HTML regions. Each distinct part is rendered once, for everyone who sees the same."""

import re
from collections.abc import Callable, Hashable
from functools import cache, lru_cache
from typing import Any
from zlib import crc32

from django.template import Context
from django.template.base import TextNode
from django.template.loader import get_template
from django.utils import translation
from django.utils.html import format_html
from django.utils.safestring import SafeString

from play.pools import Pool
from play.rules.base import Refused
from play.rules.parts import Part, Status
from play.rules.room.parts import Frame, Play

Sight = tuple[Frame, Play]
REGIONS = (Frame._fields, Play._fields)
# Stands in each form until an HTTP response fills it in. Escaped text can never contain it.
CSRF = "<!--csrf-->"
kind_of: Callable[[object], Hashable] = type  # a class is hashable, which mypy does not see
KEPT = 6_000
RECENT = 256  # regions, which a room's sockets ask for one after another


@cache
def partial_for(kind: type) -> Any:
    """`play.rules.head.view.Story` is shown by `play/head/view.html#Story`."""
    path = kind.__module__.removeprefix("play.rules.").replace(".", "/")
    partial = get_template(f"play/{path}.html#{kind.__name__}").template  # type: ignore[attr-defined]
    # A template's indentation would otherwise be most of what is sent.
    for node in partial.nodelist.get_nodes_by_type(TextNode):
        node.s = re.sub(r"\s*\n\s*", " ", node.s)
    return partial


@lru_cache(KEPT)
def rendered(language: str, pool: Pool, kind: type, part: Part) -> SafeString:
    """`kind` is in the key because two named tuples with equal fields are equal."""
    # A template tries each name as a key before it tries it as an attribute, and a miss costs an exception.
    fields = dict(zip(kind._fields, part, strict=True))  # type: ignore[attr-defined]
    context = Context({"it": fields, "pool": pool, "language": language}, use_l10n=False)
    if translation.get_language() == language:
        return SafeString(partial_for(kind).render(context))
    with translation.override(language):
        return SafeString(partial_for(kind).render(context))


def forget() -> None:
    rendered.cache_clear()
    region.cache_clear()


@lru_cache(RECENT)
def region(name: str, kind: type, part: Part | None, language: str, pool: Pool) -> str:
    """`data-v` lets a page that is sent everything, as on reconnecting, leave alone what it already has."""
    html = rendered(language, pool, kind, part) if part is not None else ""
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
