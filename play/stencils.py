"""A part as HTML. Django renders each shape of part once, with blanks, which are then filled in for each part.

The blanks are a part's people, its cards, and the fields that it declares `Blank`. The rest of it is its shape.
"""

import re
import secrets
from collections.abc import Callable, Hashable
from functools import cache, lru_cache
from html import escape
from types import NoneType, UnionType
from typing import Annotated, Any, NamedTuple, Union, get_args, get_origin

from django.template import Context
from django.template.base import TextNode
from django.template.loader import get_template
from django.utils import translation

from decks.templatetags.library import unbroken
from play.pools import Pool
from play.rules.base import Face
from play.rules.parts import Part, Person

KEPT = 4_000
TINTS = 8
LONG, LONGER = 90, 180  # characters, past which a card is set smaller
MARK = f"\0{secrets.token_hex(8)}"  # so that nobody can type a blank
kind_of: Callable[[object], Hashable] = type  # a class is hashable, which mypy does not see


class Sitter(NamedTuple):
    """What a template gets for a `Person`."""

    seat: str
    name: str
    face: str
    bot: bool


class Printed(NamedTuple):
    """What a template gets for a `Face`."""

    text: str
    key: str
    size: str
    extended: bool
    black: bool
    choices: tuple[str, ...]


class Fills(list[object]):
    """The HTML for one part's blanks, in order."""

    __slots__ = ("language", "pool")
    language: str
    pool: Pool


# Adds a value's fills, and gives what stands in for it.
Cut = Callable[[Any, Fills], Hashable]


def render(language: str, pool: Pool, kind: type, part: Part) -> str:
    fills, shape = Fills(), list(part)
    fills.language, fills.pool = language, pool
    for place, cut in cuts_for(kind):
        shape[place] = cut(shape[place], fills)
    return stencil(language, kind, *shape).format(*fills)


# `kind` is in the key because two named tuples with equal fields are equal.
inner = lru_cache(KEPT)(render)


@lru_cache(KEPT)
def stencil(language: str, kind: type, *shape: Hashable) -> str:
    """A format string."""
    html = by_django(language, kind, shape).replace("{", "{{").replace("}", "}}")
    return re.sub(f"{MARK}-([0-9]+);", r"{\1}", html)


def by_django(language: str, kind: Any, fields: tuple[Hashable, ...]) -> str:
    with translation.override(language):
        return str(partial_for(kind).render(Context({"it": kind._make(fields)}, use_l10n=False)))


@cache
def partial_for(kind: type) -> Any:
    """`play.rules.head.view.Story` is shown by `play/head/view.html#Story`."""
    path = kind.__module__.removeprefix("play.rules.").replace(".", "/")
    partial = get_template(f"play/{path}.html#{kind.__name__}").template  # type: ignore[attr-defined]
    # A template's indentation would otherwise be most of what is sent.
    for node in partial.nodelist.get_nodes_by_type(TextNode):
        node.s = re.sub(r"\s*\n\s*", " ", node.s)
    return partial


def forget() -> None:
    for remembered in (inner, stencil, person_fills, side_fills):
        remembered.cache_clear()


@cache
def cuts_for(kind: type) -> tuple[tuple[int, Cut], ...]:
    return tuple((place, cut) for place, cut in enumerate(map(cut_for, kind.__annotations__.values())) if cut)


def cut_for(hint: Any) -> Cut | None:
    """None for a value that has no blanks in it."""
    origin, hints = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return cut_parts if get_origin(hints[0]) is tuple else cut_text
    if origin in (Union, UnionType) and hints[1:] == (NoneType,) and (cut := cut_for(hints[0])):
        return lambda value, fills: None if value is None else cut(value, fills)
    if origin is tuple and hints[1:] == (...,) and (each := cut_for(hints[0])):
        return lambda values, fills: tuple([each(value, fills) for value in values])
    if origin is tuple and any(cuts := [cut_for(item) for item in hints]):
        return lambda values, fills: tuple([c(v, fills) if c else v for c, v in zip(cuts, values, strict=True)])
    return cut_face if hint is Face else cut_person if hint is Person else None


@cache
def blank(place: int) -> str:
    return f"{MARK}-{place};"


def cut_text(value: str | int, fills: Fills) -> Hashable:
    if not value:
        return value
    fills.append(escape(str(value)))
    return blank(len(fills) - 1)


def cut_parts(parts: tuple[Part, ...], fills: Fills) -> Hashable:
    """One blank takes them all, and the rest is padding, so that a template can count them."""
    if not parts:
        return ()
    language, pool = fills.language, fills.pool
    fills.append("".join([inner(language, pool, kind_of(part), part) for part in parts]))
    return (blank(len(fills) - 1),) + ("",) * (len(parts) - 1)


def cut_person(person: Person, fills: Fills) -> Hashable:
    fills += person_fills(person)
    return sitter(len(fills) - 3, person.bot)


@cache
def sitter(first: int, bot: bool) -> Sitter:
    return Sitter(blank(first), blank(first + 1), blank(first + 2), bot)


@lru_cache(KEPT)
def person_fills(person: Person) -> tuple[int, str, str]:
    return person.seat, escape(person.name), face_of(person)


def face_of(person: Person) -> str:
    letter = next((letter for letter in person.name if letter.isalnum()), person.name[:1])
    initial, tint = "⚙" if person.bot else letter.upper()[:1], person.seat % TINTS if person.seat else "none"
    return f'<span class="face tint-{tint}" aria-hidden="true">{escape(initial)}</span>'


def cut_face(face: Face, fills: Fills) -> Hashable:
    side, first = fills.pool[face], len(fills)
    text, key, size = side_fills(side.text, side.key)
    fills += (text, key, *map(escape, side.choices)) if side.choices else (text, key)
    return printed(first, len(fills), size, side.extended, side.black)


@lru_cache(KEPT)
def side_fills(text: str, key: str) -> tuple[str, str, str]:
    return escape(unbroken(text)), escape(key), "longer" if len(text) > LONGER else "long" if len(text) > LONG else ""


@cache
def printed(first: int, end: int, size: str, extended: bool, black: bool) -> Printed:
    text, key, *choices = map(blank, range(first, end))
    return Printed(text, key, size, extended, black, tuple(choices))
