"""Dealing a deck's cards one at a time, with no repeats, from a state small enough for a cookie."""

import hashlib
import secrets
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from decks import access
from decks.caching.results import cached
from decks.cards.tags import TagFilter
from decks.models import Version
from decks.pack import Card


@dataclass(frozen=True)
class Shuffle:
    """A visitor's progress through a deck. Cards are ordered by a seeded hash of their ids, which survives edits.

    Black cards and one-sided cards can be filtered out and in again. So each combination is a separate pile, with a
    bookmark at the last card drawn from it.
    """

    seed: str = field(default_factory=lambda: secrets.token_hex(8))
    bookmarks: dict[str, str] = field(default_factory=dict)
    showing: str = ""

    def place(self, uid: str) -> str:
        """Return the card's sort key in this shuffle."""
        return hashlib.blake2b(uid.encode(), key=self.seed.encode(), digest_size=8).hexdigest()

    def left(self, cards: Iterable[tuple[str, str]]) -> dict[str, list[tuple[str, str]]]:
        """Given `(id, pile)` for each card, return `(sort key, id)` for those not yet drawn, by pile."""
        piles = defaultdict(list)
        for uid, pile in cards:
            if (place := self.place(uid)) > self.bookmarks.get(pile, ""):
                piles[pile].append((place, uid))
        return piles


@dataclass(frozen=True)
class Draw:
    shuffle: Shuffle
    card: Card | None  # None once every card has been drawn
    left: int
    total: int

    @property
    def drawn(self) -> int:
        return self.total - self.left

    @property
    def heads(self) -> bool:
        """A coin toss that stays the same for as long as this card shows."""
        return int(self.shuffle.place(self.shuffle.showing), 16) % 2 == 0


@cached
def drawable_cards(
    version: Version, *, extended: bool, adult: bool, tags: TagFilter
) -> dict[str, tuple[int, bool, bool]]:
    """Return each card's row id, whether it is black and whether it has two sides, by the card's id."""
    cards = access.with_tags(access.version_cards(version, adult=adult), tags).order_by()
    if extended:
        cards = cards.exclude(extended="")
    rows = cards.values_list(*["uid", "pk", "black", "extended_key"])
    return {uid: (pk, black, bool(back)) for uid, pk, black, back in rows}


def draw(
    version: Version, shuffle: Shuffle, *, advance: bool, extended: bool, adult: bool, tags: TagFilter | None = None
) -> Draw:
    """Return the current card, or draw the next if `advance` is set or the current one may no longer be shown."""
    cards = drawable_cards(version, extended=extended, adult=adult, tags=tags or TagFilter())
    pile_of = {uid: f"{black:d}{two_sided:d}" for uid, (_pk, black, two_sided) in cards.items()}
    piles = shuffle.left(pile_of.items())
    left = sum(map(len, piles.values()))
    if advance or shuffle.showing not in pile_of:
        if not left:
            return Draw(replace(shuffle, showing=""), None, 0, len(pile_of))
        [pile] = secrets.SystemRandom().choices(list(piles), weights=list(map(len, piles.values())))
        place, uid = min(piles[pile])
        shuffle, left = Shuffle(shuffle.seed, shuffle.bookmarks | {pile: place}, uid), left - 1
    pk, black, _two_sided = cards[shuffle.showing]
    return Draw(shuffle, read_card(pk, black=black), left, len(pile_of))


def draw_after(version: Version, shuffle: Shuffle, place: str, *, tags: TagFilter) -> Draw:
    """Return the card that follows this place in the shuffle. It is never black, so the cards make one pile."""
    cards = drawable_cards(version, extended=False, adult=False, tags=tags)
    if not (left := Shuffle(shuffle.seed, {"": place}).left((uid, "") for uid in cards)[""]):
        return Draw(shuffle, None, 0, len(cards))
    _place, uid = min(left)
    return Draw(replace(shuffle, showing=uid), read_card(cards[uid][0], black=False), len(left) - 1, len(cards))


def read_card(pk: int, *, black: bool) -> Card | None:
    return next(iter(access.as_cards(access.cards_by_id({pk: black}))), None)
