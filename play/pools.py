"""From a room's decks to the cards that its game is played with."""

import json
from collections.abc import Iterator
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
COLUMNS = [f"{side}{part}" for side in SIDE_NAMES for part in ("", "_key", "_choices", "_range")]


class PoolSide(NamedTuple):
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
    """None for a deck that has gone, or that its chooser may no longer play."""
    chooser = User.objects.filter(pk=source.chooser, is_active=True).first() or AnonymousUser()
    reachable = access.LISTED | access.authored_by(chooser) | Q(slug=source.link)
    if (deck := access.playable_decks(chooser).filter(reachable, pk=source.deck).first()) is None:
        return None
    if source.draft:
        return access.playtest_cards(deck, adult=adult) if access.is_author(chooser, deck) else None
    version = access.shown_version(chooser, deck)
    return access.version_cards(version, adult=adult) if version else None


def selected_cards(setup: Setup, *, adult: bool) -> Iterator[PoolCard]:
    """The cards of the room's decks, with only the sides in play, and each text once."""
    off, texts, count = set(setup.off), set[str](), 0
    for source in sorted(setup.sources, key=lambda source: bool(source.filler)):
        if (rows := source_rows(source, adult=adult and not source.filler)) is None:
            continue
        wanted = source.filler or MAX_CARDS
        for black, *columns in (rows.order_by("?") if source.filler else rows).values_list("black", *COLUMNS):
            both = (PoolSide._make((*columns[at : at + 4], bool(at), bool(black), source.deck, False)) for at in (0, 4))
            sides = {
                side.key: side
                for side in both
                if side.text and side.key not in texts and setup.sides in ("mixed", SIDE_NAMES[side.extended])
            }
            if columns[1] in off or not sides:
                continue
            if (count := count + 1) > MAX_CARDS:
                raise MoveRefused(gettext_noop("Together these decks hold more than 10,000 cards. Leave one out."))
            texts.update(sides)
            yield tuple(sides.values())
            if not (wanted := wanted - 1):
                break


def asked_sides(circle: str) -> dict[str, int]:
    """The sides that these people have been asked, each with how lately."""
    rounds = models.RoundResult.objects.filter(game__circle=circle).order_by("pk").values_list("asked", flat=True)
    return {key: lately for lately, keys in enumerate(rounds, 1) for key in keys.split()}


def count_supply(setup: Setup, circle: str) -> CardSupply:
    cards, asked = list(selected_cards(setup, adult=setup.black)), asked_sides(circle)
    plain = [card for card in cards if not card[0].black]
    fresh = [sum(side.key not in asked for side in card) for card in plain]
    return CardSupply(
        len(plain), len(cards) - len(plain), sum(map(bool, fresh)), sum(fresh), sum(map(len, plain)) - sum(fresh)
    )


def build(setup: Setup, circle: str, *, black: bool, needed: int) -> Pool:
    """Sides that have been asked are left out. If too few cards remain, those asked longest ago come back."""
    asked, cards, spent = asked_sides(circle), [], []
    for card in selected_cards(setup, adult=black):
        if fresh := tuple(side for side in card if side.key not in asked):
            cards.append(fresh)
        else:
            spent.append(card)
    if len(cards) < needed:
        spent.sort(key=lambda card: max(asked[side.key] for side in card))
        # With nothing fresh to prefer, a pool of the bare minimum would only repeat itself sooner.
        fillers = [tuple(side._replace(asked=True) for side in card) for card in spent[: needed - len(cards)]]
        cards += fillers if cards else spent
    cards.sort(key=len, reverse=True)
    text = json.dumps(cards, ensure_ascii=False, separators=(",", ":"))
    digest = blake2b(text.encode(), digest_size=16).hexdigest()
    if not models.Pool.objects.filter(digest=digest).update(used_at=timezone.now()):
        models.Pool.objects.bulk_create([models.Pool(digest, text)], ignore_conflicts=True)
    return cached_pools.setdefault(digest, Pool(digest, tuple(cards)))


def load(digest: str) -> Pool:
    if pool := cached_pools.get(digest):
        return pool
    cards = json.loads(models.Pool.objects.get(digest=digest).cards)
    return cached_pools.setdefault(
        digest, Pool(digest, tuple(tuple(PoolSide(*side) for side in card) for card in cards))
    )
