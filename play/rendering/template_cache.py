"""Renders a part of a view, with Django's output cached as a format string.

A part's people, its cards and its fields typed `Slot` are slots. The rest is its shape. Django renders each shape once,
with placeholders in the slots, and `str.format` fills them in for each part. So a template may show a slot, or test
whether it is empty, but may not look inside it.

Without this cache, rendering each part with Django makes a move cost 55% to 85% more CPU (docs/speed.md).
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
from play.rules.parts import AlikeSlot, AnswerSlot, Part, Person

CACHE_SIZE = 4_000
LONG_CARD_CHARS, LONGER_CARD_CHARS = 90, 180  # characters, past which a card is set smaller
SLOT_MARKER = f"\0{secrets.token_hex(8)}"  # random, so that nobody can type a slot
type_of: Callable[[object], Hashable] = type  # a class is hashable, which mypy does not see


class PersonSlots(NamedTuple):
    """What a template gets for a `Person`."""

    seat: str
    name: str
    face: str
    bot: bool


class CardSlots(NamedTuple):
    """What a template gets for a `CardFace`."""

    text: str
    key: str
    size: str
    extended: bool
    black: bool
    choices: tuple[str, ...]
    language: str = ""
    answers: tuple[tuple[str, str], ...] = ()  # each choice, after what a tap on it sends in every language


class SlotValues(list[object]):
    """The HTML for one part's slots, in order."""

    __slots__ = ("face", "language", "pool")
    language: str
    pool: Pool
    face: CardFace  # the latest card


# Appends a value's HTML to the slot values, and returns the placeholder that the template gets instead.
Extractor = Callable[[Any, SlotValues], Hashable]


def render(language: str, pool: Pool, kind: type, part: Part) -> str:
    slot_values, shape = SlotValues(), list(part)
    slot_values.language, slot_values.pool = language, pool
    for index, extract in extractors_for(kind):
        shape[index] = extract(shape[index], slot_values)
    return format_string(language, kind, *shape).format(*slot_values)


# `kind` is in the key because two named tuples with equal fields are equal.
render_cached = lru_cache(CACHE_SIZE)(render)


@lru_cache(CACHE_SIZE)
def format_string(language: str, kind: type, *shape: Hashable) -> str:
    """Render a shape, and turn its placeholders into the fields of a format string."""
    html = render_with_django(language, kind, shape).replace("{", "{{").replace("}", "}}")
    return re.sub(f"{SLOT_MARKER}-([0-9]+);", r"{\1}", html)


def render_with_django(language: str, kind: Any, fields: tuple[Hashable, ...]) -> str:
    with translation.override(language):
        html = str(partial_for(kind).render(Context({"it": kind._make(fields)}, use_l10n=False)))
    # Spaces between a template's tags, and a button's default type, would be sent with every move.
    return re.sub(" {2,}", " ", html).replace('<button type="submit"', "<button").strip(" ")


@cache
def partial_for(kind: type) -> Any:
    """Load a part's partial: `play/rules/head/view.html#RoundLog` for `play.rules.head.view.RoundLog`."""
    path = kind.__module__.replace(".", "/")
    partial = get_template(f"{path}.html#{kind.__name__}").template  # type: ignore[attr-defined]
    # A template's indentation would otherwise be most of what is sent.
    for node in partial.nodelist.get_nodes_by_type(TextNode):
        node.s = re.sub(r"\s*\n\s*", " ", node.s)
    return partial


@cache
def extractors_for(kind: type) -> tuple[tuple[int, Extractor], ...]:
    """Return the index and the extractor of each field of this kind of part that has slots."""
    return tuple(
        (index, extract) for index, extract in enumerate(map(extractor_for, kind.__annotations__.values())) if extract
    )


def is_alike(hint: Any) -> bool:
    return get_origin(hint) is Annotated and hint.__metadata__ == get_args(AlikeSlot)[1:]


def extractor_for(hint: Any) -> Extractor | None:
    """Return the extractor for a type annotation, or None if its values have no slots."""
    origin, hints = get_origin(hint), get_args(hint)
    if hint == AnswerSlot:
        return extract_answer
    if is_alike(hint):
        return extract_alike
    if origin is Annotated:
        return extract_parts if get_origin(hints[0]) is tuple else extract_text
    if origin in (Union, UnionType) and hints[1:] == (NoneType,) and (extract := extractor_for(hints[0])):
        return lambda value, slot_values: None if value is None else extract(value, slot_values)
    if origin is tuple and hints[1:] == (...,) and (each := extractor_for(hints[0])):
        return lambda values, slot_values: tuple([each(value, slot_values) for value in values])
    if origin is tuple and any(extractors := [extractor_for(item) for item in hints]):
        return lambda values, slot_values: tuple(
            [e(v, slot_values) if e else v for e, v in zip(extractors, values, strict=True)]
        )
    return extract_card if hint is CardFace else extract_person if hint is Person else None


@cache
def slot(index: int) -> str:
    return f"{SLOT_MARKER}-{index};"


def extract_text(value: str | int, slot_values: SlotValues) -> Hashable:
    if not value:
        return value
    slot_values.append(escape(str(value)))
    return slot(len(slot_values) - 1)


def extract_answer(answer: str, slot_values: SlotValues) -> Hashable:
    pool = slot_values.pool
    side = pool[slot_values.face]
    return extract_text(side.wording(pool.language).answer(answer, side.choices), slot_values)


def extract_alike(parts: tuple[Any, ...], slot_values: SlotValues) -> Hashable:
    return extract_parts(parts, slot_values, slot_values.pool.read_alike([part.face for part in parts]))


def extract_parts(parts: tuple[Part, ...], slot_values: SlotValues, pool: Pool | None = None) -> Hashable:
    """Put all the inner parts in one slot, padded with empty strings so that a template can count them."""
    if not parts:
        return ()
    language, pool = slot_values.language, pool or slot_values.pool
    slot_values.append("".join([render_cached(language, pool, type_of(part), part) for part in parts]))
    return (slot(len(slot_values) - 1),) + ("",) * (len(parts) - 1)


def extract_person(person: Person, slot_values: SlotValues) -> Hashable:
    slot_values += person_values(person)
    return person_slots(len(slot_values) - 3, person.bot)


@cache
def person_slots(first: int, bot: bool) -> PersonSlots:
    return PersonSlots(slot(first), slot(first + 1), slot(first + 2), bot)


@lru_cache(CACHE_SIZE)
def person_values(person: Person) -> tuple[int, str, str]:
    return person.seat, escape(person.name), avatars.avatar_html(person)


def extract_card(face: CardFace, slot_values: SlotValues) -> Hashable:
    pool, first, slot_values.face = slot_values.pool, len(slot_values), face
    side = pool[face]
    wording = side.wording(pool.language)
    text, key, size = card_values(wording.text, wording.key)
    slot_values += (text, key)
    if side.choices and wording.choices:
        slot_values += map(escape, (*side.choices, *wording.choices))
    # An older pool does not say what language its cards are in.
    language = wording.language or slot_values.language
    return card_slots(first, len(slot_values), size, side.extended, side.black, language)


@lru_cache(CACHE_SIZE)
def card_values(text: str, key: str) -> tuple[str, str, str]:
    """Return a card's escaped text and key, and the CSS class for its length."""
    return (
        escape(nonbreaking_punctuation(text)),
        escape(key),
        "longer" if len(text) > LONGER_CARD_CHARS else "long" if len(text) > LONG_CARD_CHARS else "",
    )


@cache
def card_slots(first: int, end: int, size: str, extended: bool, black: bool, language: str) -> CardSlots:
    text, key, *rest = map(slot, range(first, end))
    sent, shown = rest[: len(rest) // 2], rest[len(rest) // 2 :]
    return CardSlots(text, key, size, extended, black, tuple(shown), language, tuple(zip(sent, shown, strict=True)))
