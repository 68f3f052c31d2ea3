"""Packs, cards and sides: frozen dataclasses that normalize and validate their values on construction."""

import hashlib
import math
import re
import secrets
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from enum import StrEnum
from typing import Any, Self

from decks.covers import Cover
from decks.kinds import DECK_KINDS
from decks.translation import gettext_noop as gettext_noop

MAX_TEXT = 300
MAX_CHOICES = 6
MAX_CHOICE = 80
MAX_CARDS = 10_000
MAX_DECK_BYTES = 8 * 1024 * 1024
MAX_TITLE = 100
MAX_DESCRIPTION = 2_000
MAX_TAGS = 10
MAX_TAG = 40
MAX_SOURCE = 150
MAX_NUMBER = 10**12

CARD_ID = re.compile(r"[A-Za-z0-9_-]{1,40}")
LANGUAGE = re.compile(r"[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8}){0,3}")
ID_LETTERS = "abcdefghjkmnpqrstuvwxyz"
UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")


class PackError(ValueError):
    """Input that cannot be a pack. `message` is untranslated, with `%(name)s` for each of `params`."""

    def __init__(self, message: str, *, field: str = "", **params: object) -> None:
        super().__init__(message % params)
        self.message, self.field, self.params = message, field, params


class Kind(StrEnum):
    """A key of `decks.kinds.DECK_KINDS`. A kind needs no constant here, so list the table and not this class."""

    PERSONAL = "personal"
    NUMBER = "number"

    @classmethod
    def _missing_(cls, value: object) -> Self | None:
        if not isinstance(value, str) or value not in DECK_KINDS:
            return None
        kind = str.__new__(cls, value)
        kind._name_, kind._value_ = value.upper(), value
        return kind


class License(StrEnum):
    CC0 = "CC0-1.0"
    BY = "CC-BY-4.0"
    BY_SA = "CC-BY-SA-4.0"
    RESERVED = "all-rights-reserved"


class Audience(StrEnum):
    """Whom a deck suits."""

    FAMILY = "family"
    CLASS = "class"
    WORK = "work"
    FRIENDS = "friends"
    ADULTS = "adults"


def tidy(text: str) -> str:
    """The text trimmed, in NFC, with single spaces and no control characters. Joiners and direction marks stay."""
    return unicodedata.normalize("NFC", " ".join(UNPRINTABLE.sub("", text).split()))


def fold(text: str) -> str:
    """The text for comparing: tidied, case-folded, in NFKC and with straight apostrophes."""
    return unicodedata.normalize("NFKC", tidy(text)).casefold().replace("’", "'")


def new_id(length: int = 8) -> str:
    """A random id. Its first letter keeps spreadsheets from reading it as a number or a date."""
    return secrets.choice("kqxz") + "".join(secrets.choice(ID_LETTERS + "23456789") for _ in range(length - 1))


def tidy_within_limit(text: str, limit: int, field: str) -> str:
    text = tidy(text)
    if len(text) > limit:
        message = gettext_noop("This is %(length)d characters long, and the limit is %(limit)d.")
        raise PackError(message, field=field, length=len(text), limit=limit)
    return text


def tidy_tag(text: str) -> str:
    """A card's tag as it is stored: in lower case, and with no leading dash, which in a filter means "without"."""
    return tidy(text.lower()).lstrip("- ")


def tidy_tags(texts: Iterable[str]) -> tuple[str, ...]:
    """A card's tags as they are stored, each once. Raises PackError past the limits."""
    tags = tuple(dict.fromkeys(tidy_within_limit(tag, MAX_TAG, "tags") for text in texts if (tag := tidy_tag(text))))
    if len(tags) > MAX_TAGS:
        raise PackError(gettext_noop("A card has at most 10 tags."), field="tags")
    return tags


@dataclass(frozen=True, slots=True)
class Side:
    text: str
    choices: tuple[str, ...] = ()
    range: tuple[float, float] | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "text", tidy_within_limit(self.text, MAX_TEXT, "text"))
        if not self.text:
            raise PackError(gettext_noop("A side needs a question."), field="text")
        choices = tuple(
            tidied for choice in self.choices if (tidied := tidy_within_limit(choice, MAX_CHOICE, "choices"))
        )
        if len(choices) > MAX_CHOICES:
            message = gettext_noop("There are %(count)d choices, and the limit is %(limit)d.")
            raise PackError(message, field="choices", count=len(choices), limit=MAX_CHOICES)
        object.__setattr__(self, "choices", choices)
        if self.range is not None:
            if not all(0 <= end < MAX_NUMBER and math.isfinite(end) for end in self.range):
                raise PackError(gettext_noop("A range’s ends are zero or more, with up to 12 digits."), field="range")
            low, high = (int(end) if end == int(end) else end for end in self.range)
            if low > high:
                raise PackError(gettext_noop("A range goes from its lower number to its higher one."), field="range")
            object.__setattr__(self, "range", (low, high))

    @property
    def key(self) -> str:
        """A hash of the question, which is the same in any deck, version or letter case."""
        return hashlib.blake2b(fold(self.text).encode(), digest_size=12).hexdigest()


@dataclass(frozen=True, slots=True)
class Card:
    """A card's sides, whether it is black, its id, and any optional fields.

    Every field after `id` is optional: a text that defaults to "", or a tuple of texts that defaults to (). It needs
    a column of the same name in `models.columns.Sides`. Tidying, sizes, storage, copying, merging and the pack's JSON
    follow from that. Change a card with `dataclasses.replace`, which keeps them.
    """

    standard: Side
    extended: Side | None = None
    adult: bool = False
    id: str = field(default_factory=new_id)
    tags: tuple[str, ...] = field(default=(), metadata={"max_length": MAX_TAG})
    source: str = field(default="", metadata={"max_length": MAX_SOURCE})  # whom or where it is from

    def __post_init__(self) -> None:
        if not CARD_ID.fullmatch(self.id):
            raise PackError(gettext_noop("A card’s id is 1 to 40 letters, digits, dashes or underscores."), field="id")
        for name, declared in OPTIONAL_FIELDS.items():
            value, limit = getattr(self, name), declared.metadata["max_length"]
            if not value:
                value = declared.default
            elif name == "tags":
                value = tidy_tags(value)
            elif declared.default == "":
                value = tidy_within_limit(value, limit, name)
            else:
                value = tuple(filter(None, (tidy_within_limit(text, limit, name) for text in value)))
            object.__setattr__(self, name, value)

    @property
    def optional(self) -> dict[str, Any]:
        """The optional fields that are not empty, by name."""
        return {name: value for name in OPTIONAL_FIELDS if (value := getattr(self, name))}

    def with_optional(self, values: dict[str, Any]) -> Self:
        return replace(self, **values) if values else self

    @property
    def sides(self) -> tuple[Side, ...]:
        return (self.standard, self.extended) if self.extended else (self.standard,)

    @property
    def keys(self) -> tuple[str, str]:
        """Both sides' keys, which are equal for two cards that ask the same questions."""
        return self.standard.key, self.extended.key if self.extended else ""

    @property
    def texts(self) -> list[str]:
        """Every text that its author wrote."""
        texts = [text for side in self.sides for text in (side.text, *side.choices)]
        for value in self.optional.values():
            texts += [value] if isinstance(value, str) else value
        return texts

    @property
    def size(self) -> int:
        """The bytes of text that count towards a deck's limit."""
        return len("".join(self.texts).encode())

    def check_kind(self, kind: Kind) -> None:
        """Raise PackError if a side carries something that this kind of deck has no use for."""
        for extra in DECK_KINDS[kind].forbidden_extras:
            if any(getattr(side, extra.field) for side in self.sides):
                raise PackError(DECK_KINDS[kind].wrong_extra_message, field=extra.field)


CORE_FIELDS = ("standard", "extended", "adult", "id")
OPTIONAL_FIELDS = {declared.name: declared for declared in fields(Card) if declared.name not in CORE_FIELDS}


def check_deck_size(cards: int, size: int) -> None:
    if cards > MAX_CARDS:
        raise PackError(gettext_noop("A deck holds at most 10,000 cards."), field="cards")
    if size > MAX_DECK_BYTES:
        raise PackError(gettext_noop("A deck holds at most 8 MB of text."), field="cards")


@dataclass(frozen=True, slots=True)
class Pack:
    title: str
    kind: Kind
    cards: tuple[Card, ...] = ()
    language: str = "en"
    description: str = ""
    tags: tuple[str, ...] = ()
    license: License = License.RESERVED
    authors: tuple[str, ...] = ()
    version: int | None = None
    audience: tuple[Audience, ...] = ()
    cover: Cover | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "title", tidy_within_limit(self.title, MAX_TITLE, "title"))
        if not self.title:
            raise PackError(gettext_noop("A deck needs a title."), field="title")
        object.__setattr__(self, "description", tidy_within_limit(self.description, MAX_DESCRIPTION, "description"))
        if not LANGUAGE.fullmatch(self.language):
            raise PackError(gettext_noop("A language is a code such as en, fr or pt-BR."), field="language")
        tags = tuple(
            dict.fromkeys(tidied for tag in self.tags if (tidied := tidy_within_limit(tag.lower(), MAX_TAG, "tags")))
        )
        if len(tags) > MAX_TAGS:
            raise PackError(gettext_noop("A deck has at most 10 tags."), field="tags")
        object.__setattr__(self, "tags", tags)
        object.__setattr__(
            self, "authors", tuple(filter(None, (tidy_within_limit(a, 150, "authors") for a in self.authors)))
        )
        if unknown := [name for name in self.audience if name not in tuple(Audience)]:
            message = gettext_noop("“%(name)s” is not an audience. Choose from: %(choices)s.")
            raise PackError(message, field="audience", name=str(unknown[0])[:MAX_TAG], choices=", ".join(Audience))
        object.__setattr__(self, "audience", tuple(each for each in Audience if each in self.audience))
        if self.cover and not self.cover.is_known:
            raise PackError(gettext_noop("A cover needs one of the colours, patterns and emblems."), field="cover")
        check_deck_size(len(self.cards), sum(card.size for card in self.cards))
        seen = set()
        for card in self.cards:
            card.check_kind(self.kind)
            if card.id in seen:
                raise PackError(gettext_noop("Two cards have the id %(id)s."), field="id", id=card.id)
            seen.add(card.id)
