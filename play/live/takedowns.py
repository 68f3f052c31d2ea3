"""Keeps running games from dealing cards that have been taken down or struck, or have gone black, since they began.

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
from play.rules.room.striking import struck_cards


class RuledCards(NamedTuple):
    """The numbers of a pool's cards that have been taken down, or marked black."""

    down: frozenset[int]
    black: frozenset[int]
    shown: Pool | None = None  # the pool without its ruled translations, if it has any


# Each pool's ruled cards, with the inputs that they were computed from.
rulings_cache: WeakKeyDictionary[Pool, tuple[object, RuledCards]] = WeakKeyDictionary()


async def enforce(rooms: Sequence[LiveRoom]) -> None:
    """Take the cards out of these rooms' games. While the database is unavailable, that waits for the next check."""
    playing = [(live, live.pool) for live in rooms if live.state.tables]
    if not playing:
        return
    with suppress(DatabaseUnavailable):
        found = await database.read(rulings_by_pool, {pool for _, pool in playing})
        for live, pool in playing:
            down, black, shown = found[pool]
            live.show_pool(shown or pool)
            if struck := struck_cards(live.state.party):
                down |= {number for number, card in enumerate(pool.cards) if any(it.key in struck for it in card)}
            if cards := down if live.state.party.black else down | black:
                with suppress(RoomClosed):
                    await live.submit(TakeDown(pool.digest, tuple(sorted(cards))))


def rulings_by_pool(pools: set[Pool]) -> dict[Pool, RuledCards]:
    """Return each pool's ruled cards. This takes three queries in all, unless something has changed."""
    stamp, decks = access.rulings_stamp(), {deck for pool in pools for deck in pool.quoted_decks}
    removed_decks = access.taken_down_deck_ids(decks)
    marks = access.black_mark_rows(decks)
    for pool in pools:
        version = stamp, removed_decks.intersection(pool.quoted_decks), [marks[deck] for deck in pool.quoted_decks]
        if pool not in rulings_cache or rulings_cache[pool][0] != version:
            rulings_cache[pool] = version, read_rulings(pool)
    return {pool: rulings_cache[pool][1] for pool in pools}


def read_rulings(pool: Pool) -> RuledCards:
    """A card is ruled if its side in play is, or that side's original. Any other wording that is ruled is left out."""
    sides = [(number, side) for number, card in enumerate(pool.cards) for side in card]
    played = [(number, side.deck, side.key) for number, side in sides]
    played += [(number, *side.original) for number, side in sides if side.original]
    others = [(number, it.deck, it.key) for number, side in sides for it in (side.translations or {}).values()]
    rulings = access.SideRulings(pool.quoted_decks, {key for _, _, key in (*played, *others)})
    down = frozenset(number for number, deck, key in played if rulings.is_down(deck, key))
    black = frozenset(number for number, deck, key in played if rulings.is_black(deck, key))
    withdrawn = {
        (deck, key)
        for number, deck, key in others
        if rulings.is_down(deck, key)
        or (rulings.is_black(deck, key) and number not in black and not pool.cards[number][0].black)
    }
    return RuledCards(down, black, pool.without_translations(withdrawn) if withdrawn else None)
