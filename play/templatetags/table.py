"""The small pieces that the table's templates are built from."""

from decimal import Decimal
from html import escape
from typing import Any

from django import template
from django.utils.formats import number_format
from django.utils.safestring import SafeString
from django.utils.translation import gettext

from decks.templatetags.library import unbroken
from play import screens
from play.pools import Side
from play.rules.base import Face
from play.rules.parts import Part, Person

register = template.Library()
register.filter(unbroken)

TINTS = 8
LONG, LONGER = 90, 180


@register.simple_tag(takes_context=True)
def part(context: template.Context, value: Part) -> SafeString:
    """A part inside another, which is rendered only if it has not been already."""
    return screens.rendered(context["language"], context["pool"], type(value), value)


@register.simple_tag(takes_context=True)
def parts(context: template.Context, values: tuple[Part, ...]) -> SafeString:
    language, pool = context["language"], context["pool"]
    return SafeString("".join([screens.rendered(language, pool, type(value), value) for value in values]))


def form(fields: tuple[object, ...], content: str) -> SafeString:
    value = escape(":".join(map(str, fields)))
    return SafeString(
        f'<form method="post">{screens.CSRF}<input type="hidden" name="move" value="{value}">{content}</form>'
    )


@register.simple_block_tag
def move(content: str, *fields: object) -> SafeString:
    """A form that makes one move, given whole or as its verb, prompt and choice."""
    return form(fields, content)


@register.simple_tag
def csrf_place() -> SafeString:
    return SafeString(screens.CSRF)


@register.simple_tag(takes_context=True)
def side(context: template.Context, face: Face) -> Side:
    found: Side = context["pool"][face]
    return found


def length(text: str) -> str:
    return " longer" if len(text) > LONGER else " long" if len(text) > LONG else ""


@register.simple_tag(takes_context=True)
def card(context: template.Context, face: Face, move: str = "", look: str = "") -> SafeString:
    """One side of a card, as a button if there is a move to make with it. A `bare` one shows nothing but its text."""
    found, label = context["pool"][face], ""
    if look != "bare":
        look += " extended" * found.extended + " black" * found.black
        words = [gettext("Extended")] if found.extended else []
        words += [gettext("Black card")] if found.black else []
        label = f"<small>{escape(' · '.join(words))}</small>" if words else ""
    inside = f' class="card {look}{length(found.text)}">{label}<span dir="auto">{escape(unbroken(found.text))}</span>'
    return form((move,), f"<button{inside}</button>") if move else SafeString(f"<div{inside}</div>")


@register.simple_tag
def face(person: Person) -> SafeString:
    initial = (
        "⚙" if person.bot else next((letter for letter in person.name if letter.isalnum()), person.name[:1]).upper()
    )
    tint = person.seat % TINTS if person.seat else "none"
    return SafeString(f'<span class="face tint-{tint}" aria-hidden="true">{escape(initial[:1])}</span>')


@register.simple_tag
def say(message: str, name: str = "", other: str = "", params: tuple[tuple[str, Any], ...] = ()) -> SafeString:
    """One of the rules' messages, in the reader's language."""
    values = {key: value if isinstance(value, int) else escape(str(value)) for key, value in params}
    values |= {"name": f"<bdi>{escape(name)}</bdi>", "other": f"<bdi>{escape(other)}</bdi>"}
    return SafeString(escape(gettext(message)) % values if message else "")


@register.filter
def number(hundredths: int) -> str:
    """Every number in one format, so that its spelling hints at nothing."""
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
def counted(count: int) -> range:
    return range(1, count + 1)
