"""Template tags and filters for the table: move forms, cards, avatars, messages and numbers."""

from decimal import Decimal
from html import escape
from typing import Any

from django import template
from django.utils.formats import number_format
from django.utils.safestring import SafeString
from django.utils.translation import gettext

from decks.templatetags.library import nonbreaking_punctuation
from play.rendering import avatars, region_html, template_cache
from play.rules.parts import Person

register = template.Library()
register.filter(nonbreaking_punctuation)


def move_form(fields: tuple[object, ...], content: str) -> SafeString:
    value = escape(":".join(map(str, fields)))
    field = f'<input type="hidden" name="move" value="{value}">'
    return SafeString(f'<form method="post">{region_html.CSRF_PLACEHOLDER}{field}{content}</form>')


@register.simple_block_tag
def move(content: str, *fields: object) -> SafeString:
    """A form that makes one move, given whole or as its verb, prompt and choice."""
    return move_form(fields, content)


@register.simple_tag
def csrf_placeholder() -> SafeString:
    return SafeString(region_html.CSRF_PLACEHOLDER)


@register.simple_tag
def card(side: template_cache.CardSlots, move: str = "", look: str = "", *, read: bool = False) -> SafeString:
    """One side of a card, as a button if there is a move to make with it.

    A `bare` one shows nothing but its text. `read` marks the text as one that may be read aloud.
    """
    label = ""
    if look != "bare":
        look += " extended" * side.extended + " black" * side.black
        words = [gettext("Extended")] if side.extended else []
        words += [gettext("Black card")] if side.black else []
        label = f"<small>{escape(' · '.join(words))}</small>" if words else ""
    look += f" {side.size}" * bool(side.size)
    text = f'<span dir="auto" lang="{escape(side.language)}"{" data-read" * read}>{escape(side.text)}</span>'
    inside = f' class="card {look}">{label}{text}'
    return move_form((move,), f"<button{inside}</button>") if move else SafeString(f"<div{inside}</div>")


@register.simple_tag
def avatar(person: Person) -> SafeString:
    return SafeString(avatars.avatar_html(person))


@register.simple_tag
def rules_message(
    message: str, name: str = "", other: str = "", params: tuple[tuple[str, Any], ...] = ()
) -> SafeString:
    """One of the rules' messages, in the reader's language."""
    values = {key: value if isinstance(value, int) else escape(str(value)) for key, value in params}
    values |= {"name": f"<bdi>{escape(name)}</bdi>", "other": f"<bdi>{escape(other)}</bdi>"}
    return SafeString(escape(gettext(message)) % values if message else "")


@register.filter
def number(hundredths: int) -> str:
    """Format a number given in hundredths. One format for all, so that how it was typed gives nothing away."""
    whole, part = divmod(hundredths, 100)
    if whole < 1000 and not part:
        return str(whole)
    return number_format(Decimal(f"{whole}.{part:02}".rstrip("0").rstrip(".")), use_l10n=True, force_grouping=True)


@register.filter
def signed(points: int) -> str:
    return f"{points:+}".replace("-", "−")


@register.filter
def score(points: int) -> str:
    return str(points).replace("-", "−")


@register.filter
def one_to(count: int) -> range:
    return range(1, count + 1)
