"""Dealing a deck's cards one at a time, with no repeats, from a state small enough for a cookie."""

import hashlib
import secrets
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from decks import access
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


def draw(version: Version, shuffle: Shuffle, *, advance: bool, extended: bool, adult: bool) -> Draw:
    """Return the current card, or draw the next if `advance` is set or the current one may no longer be shown."""
    cards = access.version_cards(version, adult=adult).order_by()
    if extended:
        cards = cards.exclude(extended="")
    rows = cards.values_list(*["uid", "black", "extended_key"])
    pile_of = {uid: f"{black:d}{bool(back):d}" for uid, black, back in rows}
    piles = shuffle.left(pile_of.items())
    left = sum(map(len, piles.values()))
    if advance or shuffle.showing not in pile_of:
        if not left:
            return Draw(replace(shuffle, showing=""), None, 0, len(pile_of))
        [pile] = secrets.SystemRandom().choices(list(piles), weights=list(map(len, piles.values())))
        place, uid = min(piles[pile])
        shuffle, left = Shuffle(shuffle.seed, shuffle.bookmarks | {pile: place}, uid), left - 1
    card = next(iter(access.as_cards(cards.filter(uid=shuffle.showing))), None)
    return Draw(shuffle, card, left, len(pile_of))
