"""A pool, which is a game's own copy of its cards, and how it is stored."""

import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import blake2b
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from django.utils import timezone

from play import models
from play.rules.base import STRUCK, CardFace, PoolShape
from play.wordings import Wording, Wordings
from play.written_cards import NO_DECK

# A stored side is a list of these fields, in this order, which never changes. See `encode_side` for any others.
POSITIONAL_FIELDS = ("text", "key", "choices", "range", "extended", "black", "deck")


class PoolSide(NamedTuple):
    """One side of a card in a pool. A new field needs an empty default, which is what older pools load with."""

    text: str
    key: str
    choices: list[str] | None
    range: list[float] | None
    extended: bool
    black: bool
    deck: int
    asked: bool = False  # in an earlier game, and back only to fill a short pool
    tags: list[str] | None = None
    language: str = ""
    translations: Wordings | None = None  # its other wordings, which for a translation include the original
    original: tuple[int, str] | None = None  # the deck and the key of the side that it translates
    own_figures: bool = False  # it is a translation that its original does not offer
    written: bool = False  # by a player, for this game or for their group, so it has no deck

    @property
    def counted_as(self) -> tuple[int, str]:
        """The deck and the key that its figures go under."""
        return self.original if self.original and not self.own_figures else (self.deck, self.key)

    @property
    def keys(self) -> tuple[str, ...]:
        """The keys by which it counts as asked: its own, and its original's."""
        return (self.key, self.original[1]) if self.original else (self.key,)

    @property
    def wordings(self) -> list[Wording]:
        return [self.wording(""), *(self.translations or {}).values()]

    def wording(self, language: str) -> Wording:
        """The side in this language, or else as its deck has it."""
        if self.translations and language in self.translations:
            return self.translations[language]
        return Wording(self.text, self.key, self.choices, self.deck, self.language)


PoolCard = tuple[PoolSide, ...]


@dataclass(frozen=True, eq=False)
class Pool:
    digest: str
    cards: tuple[PoolCard, ...]  # those with two sides in play come first
    language: str = ""  # the one that its cards are shown in, where they have it. See `read_in`.
    by_language: dict[str, "Pool"] = field(default_factory=dict, repr=False)
    by_struck_keys: dict[frozenset[str], "Pool"] = field(default_factory=dict, repr=False)

    def __getitem__(self, face: CardFace) -> PoolSide:
        return self.cards[face.card][face.side]

    @cached_property
    def shape(self) -> PoolShape:
        asked = tuple(number for number, card in enumerate(self.cards) if card[0].asked)
        return PoolShape(len(self.cards), sum(len(card) == 2 for card in self.cards), asked)

    @cached_property
    def decks(self) -> list[int]:
        """The ids of the decks in play, and of the originals that offer them."""
        return sorted({deck for card in self.cards for deck in (card[0].deck, card[0].counted_as[0])} - {NO_DECK})

    @cached_property
    def quoted_decks(self) -> list[int]:
        """`decks`, all of their originals, and those whose translations it holds."""
        originals = (card[0].original[0] for card in self.cards if card[0].original)
        return sorted({*self.decks, *originals, *(wording.deck for wording in self.translations())})

    @cached_property
    def languages(self) -> frozenset[str]:
        """The languages that some card has a wording in. It is empty if none has more than one."""
        translated = {wording.language for wording in self.translations()}
        return frozenset(translated and translated | {card[0].language for card in self.cards})

    def translations(self) -> Iterator[Wording]:
        return (wording for card in self.cards for side in card for wording in (side.translations or {}).values())

    def without_translations(self, withdrawn: Collection[tuple[int, str]]) -> "Pool":
        """The same cards without some of their other wordings, each named by its deck and key."""

        def without(side: PoolSide) -> PoolSide:
            others = (side.translations or {}).items()
            return side._replace(translations={code: it for code, it in others if (it.deck, it.key) not in withdrawn})

        return Pool(self.digest, tuple(tuple(map(without, card)) for card in self.cards))

    def without_texts(self, keys: frozenset[str]) -> "Pool":
        """The same cards, with nothing left of the wording of the sides that have these keys."""

        def without(side: PoolSide) -> PoolSide:
            return side._replace(text=STRUCK, translations=None) if side.key in keys else side

        if keys and keys not in self.by_struck_keys:
            self.by_struck_keys[keys] = Pool(self.digest, tuple(tuple(map(without, card)) for card in self.cards))
        return self.by_struck_keys[keys] if keys else self

    def read_in(self, languages: Iterable[str]) -> "Pool":
        """The pool as it is shown to somebody who prefers these languages. All who read the same one share it."""
        language = next((language for language in languages if language in self.languages), "")
        if language == self.language:
            return self
        if language not in self.by_language:
            self.by_language[language] = replace(self, language=language)
        return self.by_language[language]

    def read_alike(self, faces: Sequence[CardFace]) -> "Pool":
        """The pool in a language that all of these sides have, so that none stands out. The reader's comes first."""
        if not self.languages:
            return self
        sides = [self[face] for face in faces]
        shared = self.languages.intersection(*({side.language, *(side.translations or ())} for side in sides))
        if self.language in shared:
            return self
        return self.read_in(() if len({side.language for side in sides}) == 1 else sorted(shared))


EMPTY = Pool("", ())
cached_pools: WeakValueDictionary[str, Pool] = WeakValueDictionary({"": EMPTY})


def save(cards: Sequence[PoolCard]) -> Pool:
    """Store these cards under the digest of their JSON, unless they are stored already."""
    text = json.dumps([list(map(encode_side, card)) for card in cards], ensure_ascii=False, separators=(",", ":"))
    digest = blake2b(text.encode(), digest_size=16).hexdigest()
    if not models.Pool.objects.filter(digest=digest).update(used_at=timezone.now()):
        models.Pool.objects.bulk_create([models.Pool(digest, text)], ignore_conflicts=True)
    return cached_pools.setdefault(digest, Pool(digest, tuple(cards)))


def load(digest: str) -> Pool:
    if pool := cached_pools.get(digest):
        return pool
    cards = json.loads(models.Pool.objects.get(digest=digest).cards)
    return cached_pools.setdefault(digest, Pool(digest, tuple(tuple(map(decode_side, card)) for card in cards)))


def encode_side(side: PoolSide) -> list[Any]:
    """The positional fields, and then an object with any other fields that are not empty.

    So adding a field changes neither the JSON nor the digest of a pool that does not use it.
    """
    fields = side._asdict()
    values = [fields.pop(name) for name in POSITIONAL_FIELDS]
    named = {name: value for name, value in fields.items() if value}
    return [*values, named] if named else values


def decode_side(stored: list[Any]) -> PoolSide:
    values, named = (stored[:-1], stored[-1]) if isinstance(stored[-1], dict) else (stored, {})
    if "translations" in named:
        named["translations"] = {language: Wording(*fields) for language, fields in named["translations"].items()}
    if "original" in named:
        named["original"] = tuple(named["original"])
    # Some stored pools have `asked` as one more positional value.
    return PoolSide(**dict(zip((*POSITIONAL_FIELDS, "asked"), values, strict=False)), **named)
