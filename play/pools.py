"""Builds, stores and loads pools: each game's own copy of the cards from its room's decks."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from django.contrib.auth.models import AnonymousUser
from django.db.models import Q, QuerySet
from django.utils import timezone

from accounts.models import User
from decks import access
from decks.pack import MAX_CARDS
from play import models
from play.rules.base import CardFace, MoveRefused, PoolShape, gettext_noop
from play.rules.room.state import CardSupply, DeckSource, Setup

SIDE_NAMES = ("standard", "extended")
SIDE_COLUMNS = [f"{side}{part}" for side in SIDE_NAMES for part in ("", "_key", "_choices", "_range")]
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


PoolCard = tuple[PoolSide, ...]


@dataclass(frozen=True, eq=False)
class Pool:
    digest: str
    cards: tuple[PoolCard, ...]  # those with two sides in play come first

    def __getitem__(self, face: CardFace) -> PoolSide:
        return self.cards[face.card][face.side]

    @cached_property
    def shape(self) -> PoolShape:
        asked = tuple(number for number, card in enumerate(self.cards) if card[0].asked)
        return PoolShape(len(self.cards), sum(len(card) == 2 for card in self.cards), asked)

    @cached_property
    def decks(self) -> list[int]:
        return sorted({card[0].deck for card in self.cards})


EMPTY = Pool("", ())
cached_pools: WeakValueDictionary[str, Pool] = WeakValueDictionary({"": EMPTY})


def source_rows(source: DeckSource, *, adult: bool) -> QuerySet[Any] | None:
    """A deck's playable card rows, or None if it has gone or whoever chose it may not play it any more."""
    chooser = User.objects.filter(pk=source.chooser, is_active=True).first() or AnonymousUser()
    reachable = access.LISTED | access.authored_by(chooser) | Q(slug=source.link)
    if (deck := access.playable_decks(chooser).filter(reachable, pk=source.deck).first()) is None:
        return None
    if source.draft:
        return access.playtest_cards(deck, adult=adult) if access.is_author(chooser, deck) else None
    version = access.shown_version(chooser, deck)
    return access.version_cards(version, adult=adult) if version else None


def side_from_row(row: dict[str, Any], name: str, deck: int) -> PoolSide:
    return PoolSide(
        text=row[name],
        key=row[f"{name}_key"],
        choices=row[f"{name}_choices"],
        range=row[f"{name}_range"],
        extended=name == "extended",
        black=bool(row["black"]),
        deck=deck,
    )


def selected_cards(setup: Setup, *, adult: bool) -> Iterator[PoolCard]:
    """The cards of the room's decks, with only the sides in play, and each text once."""
    off, texts, count = set(setup.off), set[str](), 0
    for source in sorted(setup.sources, key=lambda source: bool(source.filler)):
        if (rows := source_rows(source, adult=adult and not source.filler)) is None:
            continue
        wanted = source.filler or MAX_CARDS
        for row in (rows.order_by("?") if source.filler else rows).values("black", *SIDE_COLUMNS):
            both = (side_from_row(row, name, source.deck) for name in SIDE_NAMES)
            sides = {
                side.key: side
                for side in both
                if side.text and side.key not in texts and setup.sides in ("mixed", SIDE_NAMES[side.extended])
            }
            if row["standard_key"] in off or not sides:
                continue
            if (count := count + 1) > MAX_CARDS:
                raise MoveRefused(gettext_noop("Together these decks hold more than 10,000 cards. Leave one out."))
            texts.update(sides)
            yield tuple(sides.values())
            if not (wanted := wanted - 1):
                break


def asked_sides(circle: str) -> dict[str, int]:
    """The keys of the sides that this circle has been asked, each with a number that is higher if more recent."""
    rounds = models.RoundResult.objects.filter(game__circle=circle).order_by("pk").values_list("asked", flat=True)
    return {key: recency for recency, keys in enumerate(rounds, 1) for key in keys.split()}


def count_supply(setup: Setup, circle: str) -> CardSupply:
    cards, asked = list(selected_cards(setup, adult=setup.black)), asked_sides(circle)
    plain = [card for card in cards if not card[0].black]
    fresh = [sum(side.key not in asked for side in card) for card in plain]
    return CardSupply(
        len(plain), len(cards) - len(plain), sum(map(bool, fresh)), sum(fresh), sum(map(len, plain)) - sum(fresh)
    )


def build(setup: Setup, circle: str, *, black: bool, needed: int) -> Pool:
    """Build and store a pool without the sides already asked. If too few remain, those asked longest ago come back."""
    asked, cards, used = asked_sides(circle), [], []
    for card in selected_cards(setup, adult=black):
        if fresh := tuple(side for side in card if side.key not in asked):
            cards.append(fresh)
        else:
            used.append(card)
    if len(cards) < needed:
        used.sort(key=lambda card: max(asked[side.key] for side in card))
        # With nothing fresh to prefer, a pool of the bare minimum would only repeat itself sooner.
        fillers = [tuple(side._replace(asked=True) for side in card) for card in used[: needed - len(cards)]]
        cards += fillers if cards else used
    cards.sort(key=len, reverse=True)
    return save(cards)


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
    # Some stored pools have `asked` as one more positional value.
    return PoolSide(**dict(zip((*POSITIONAL_FIELDS, "asked"), values, strict=False)), **named)
