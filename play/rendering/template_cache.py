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

from decks.templatetags.library import nonbreaking_punctuation
from play.pools import Pool
from play.rendering import avatars
from play.rules.base import CardFace
from play.rules.parts import Part, Person

CACHE_SIZE = 4_000
LONG_CARD_CHARS, LONGER_CARD_CHARS = 90, 180  # characters, past which a card is set smaller
SLOT_MARKER = f"\0{secrets.token_hex(8)}"  # so that nobody can type a blank
type_of: Callable[[object], Hashable] = type  # a class is hashable, which mypy does not see


class PersonSlots(NamedTuple):
    """What a template gets for a `Person`."""

    seat: str
    name: str
    face: str
    bot: bool


class CardSlots(NamedTuple):
    """What a template gets for a `Face`."""

    text: str
    key: str
    size: str
    extended: bool
    black: bool
    choices: tuple[str, ...]


class SlotValues(list[object]):
    """The HTML for one part's blanks, in order."""

    __slots__ = ("language", "pool")
    language: str
    pool: Pool


# Adds a value's fills, and gives what stands in for it.
Extractor = Callable[[Any, SlotValues], Hashable]


def render(language: str, pool: Pool, kind: type, part: Part) -> str:
    fills, shape = SlotValues(), list(part)
    fills.language, fills.pool = language, pool
    for place, cut in extractors_for(kind):
        shape[place] = cut(shape[place], fills)
    return format_string(language, kind, *shape).format(*fills)


# `kind` is in the key because two named tuples with equal fields are equal.
render_cached = lru_cache(CACHE_SIZE)(render)


@lru_cache(CACHE_SIZE)
def format_string(language: str, kind: type, *shape: Hashable) -> str:
    """A format string."""
    html = render_with_django(language, kind, shape).replace("{", "{{").replace("}", "}}")
    return re.sub(f"{SLOT_MARKER}-([0-9]+);", r"{\1}", html)


def render_with_django(language: str, kind: Any, fields: tuple[Hashable, ...]) -> str:
    with translation.override(language):
        return str(partial_for(kind).render(Context({"it": kind._make(fields)}, use_l10n=False)))


@cache
def partial_for(kind: type) -> Any:
    """`play.rules.head.view.RoundLog` is shown by `play/rules/head/view.html#RoundLog`."""
    path = kind.__module__.replace(".", "/")
    partial = get_template(f"{path}.html#{kind.__name__}").template  # type: ignore[attr-defined]
    # A template's indentation would otherwise be most of what is sent.
    for node in partial.nodelist.get_nodes_by_type(TextNode):
        node.s = re.sub(r"\s*\n\s*", " ", node.s)
    return partial


@cache
def extractors_for(kind: type) -> tuple[tuple[int, Extractor], ...]:
    return tuple((place, cut) for place, cut in enumerate(map(extractor_for, kind.__annotations__.values())) if cut)


def extractor_for(hint: Any) -> Extractor | None:
    """None for a value that has no blanks in it."""
    origin, hints = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return extract_parts if get_origin(hints[0]) is tuple else extract_text
    if origin in (Union, UnionType) and hints[1:] == (NoneType,) and (cut := extractor_for(hints[0])):
        return lambda value, fills: None if value is None else cut(value, fills)
    if origin is tuple and hints[1:] == (...,) and (each := extractor_for(hints[0])):
        return lambda values, fills: tuple([each(value, fills) for value in values])
    if origin is tuple and any(cuts := [extractor_for(item) for item in hints]):
        return lambda values, fills: tuple([c(v, fills) if c else v for c, v in zip(cuts, values, strict=True)])
    return extract_card if hint is CardFace else extract_person if hint is Person else None


@cache
def slot(place: int) -> str:
    return f"{SLOT_MARKER}-{place};"


def extract_text(value: str | int, fills: SlotValues) -> Hashable:
    if not value:
        return value
    fills.append(escape(str(value)))
    return slot(len(fills) - 1)


def extract_parts(parts: tuple[Part, ...], fills: SlotValues) -> Hashable:
    """One blank takes them all, and the rest is padding, so that a template can count them."""
    if not parts:
        return ()
    language, pool = fills.language, fills.pool
    fills.append("".join([render_cached(language, pool, type_of(part), part) for part in parts]))
    return (slot(len(fills) - 1),) + ("",) * (len(parts) - 1)


def extract_person(person: Person, fills: SlotValues) -> Hashable:
    fills += person_values(person)
    return person_slots(len(fills) - 3, person.bot)


@cache
def person_slots(first: int, bot: bool) -> PersonSlots:
    return PersonSlots(slot(first), slot(first + 1), slot(first + 2), bot)


@lru_cache(CACHE_SIZE)
def person_values(person: Person) -> tuple[int, str, str]:
    return person.seat, escape(person.name), avatars.avatar_html(person)


def extract_card(face: CardFace, fills: SlotValues) -> Hashable:
    side, first = fills.pool[face], len(fills)
    text, key, size = card_values(side.text, side.key)
    fills += (text, key, *map(escape, side.choices)) if side.choices else (text, key)
    return card_slots(first, len(fills), size, side.extended, side.black)


@lru_cache(CACHE_SIZE)
def card_values(text: str, key: str) -> tuple[str, str, str]:
    return (
        escape(nonbreaking_punctuation(text)),
        escape(key),
        "longer" if len(text) > LONGER_CARD_CHARS else "long" if len(text) > LONG_CARD_CHARS else "",
    )


@cache
def card_slots(first: int, end: int, size: str, extended: bool, black: bool) -> CardSlots:
    text, key, *choices = map(slot, range(first, end))
    return CardSlots(text, key, size, extended, black, tuple(choices))
