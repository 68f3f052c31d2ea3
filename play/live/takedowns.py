"""Keeps running games from dealing cards that have been taken down, or have gone black, since they began.

Any process that holds a room checks it: on loading it, after a moderator's decision, and every few seconds.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple
from weakref import WeakKeyDictionary

from decks import access
from play.live.db_threads import DatabaseUnavailable, database
from play.live.live_room import LiveRoom, RoomClosed
from play.pools import Pool
from play.rules.room.events import TakeDown


class RuledCards(NamedTuple):
    """The numbers of a pool's cards that have been taken down, or marked black."""

    down: frozenset[int]
    black: frozenset[int]


# Each pool's ruled cards, with the inputs that they were computed from.
rulings_cache: WeakKeyDictionary[Pool, tuple[object, RuledCards]] = WeakKeyDictionary()


async def enforce(rooms: Sequence[LiveRoom]) -> None:
    """Take the cards out of these rooms' games. While the database is unavailable, that waits for the next check."""
    playing = [(live, live.pool) for live in rooms if live.state.phase == "playing"]
    if not playing:
        return
    with suppress(DatabaseUnavailable):
        found = await database.read(rulings_by_pool, {pool for _, pool in playing})
        for live, pool in playing:
            down, black = found[pool]
            if cards := down if live.state.party.black else down | black:
                with suppress(RoomClosed):
                    await live.submit(TakeDown(pool.digest, tuple(sorted(cards))))


def rulings_by_pool(pools: set[Pool]) -> dict[Pool, RuledCards]:
    """Return each pool's ruled cards. This takes three queries in all, unless something has changed."""
    stamp, decks = access.rulings_stamp(), {deck for pool in pools for deck in pool.decks}
    removed_decks = access.taken_down_deck_ids(decks)
    black_keys: dict[int, set[str]] = {deck: set() for deck in decks}
    for deck, key in access.black_marked_keys(decks):
        black_keys[deck].add(key)
    for pool in pools:
        version = stamp, removed_decks.intersection(pool.decks), [black_keys[deck] for deck in pool.decks]
        if pool not in rulings_cache or rulings_cache[pool][0] != version:
            rulings_cache[pool] = version, read_rulings(pool)
    return {pool: rulings_cache[pool][1] for pool in pools}


def read_rulings(pool: Pool) -> RuledCards:
    sides = [(number, side) for number, card in enumerate(pool.cards) for side in card]
    rulings = access.SideRulings(pool.decks, [side.key for _, side in sides])
    return RuledCards(
        down=frozenset(number for number, side in sides if rulings.is_down(side.deck, side.key)),
        black=frozenset(number for number, side in sides if rulings.is_black(side.deck, side.key)),
    )
