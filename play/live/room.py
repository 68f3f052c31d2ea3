"""One room in memory. A move is applied, then saved, and only then seen."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Protocol

from django.conf import settings
from prometheus_client import Counter

from play import pools, results
from play.live import log
from play.live.allowance import Allowances
from play.live.hints import hints
from play.live.storage import Unavailable, storage
from play.rules import VERSION, codec
from play.rules.base import Refused
from play.rules.room import moves
from play.rules.room.events import Event
from play.rules.room.state import Room, Who
from play.rules.room.view import Sights, Viewer

TRIES = 50
LONGEST_REPLAY = 500
MOVES = Counter("parlour_moves", "Moves that this server has saved")


class Listener(Protocol):
    viewer: Viewer
    closing: int

    def wake(self) -> None: ...
    def drop(self) -> None: ...


class Closed(Exception):
    """There is no such open room."""


class LiveRoom:
    state: Room
    sights: Sights

    def __init__(self, id: int, code: str, circle: str) -> None:
        self.id, self.code, self.circle = id, code, circle
        self.number = self.snapshot = self.at = 0
        self.pool = pools.NONE
        self.closed = False
        self.turn = asyncio.Lock()
        self.listeners: dict[Listener, None] = {}
        self.leases: dict[Who, int] = {}  # those with no socket, and until when they count as present
        self.allowances = Allowances()
        self.changed: Callable[[bool], None] = lambda party_too: None

    async def submit(self, event: Event) -> None:
        """Returns once the event is saved and on its way to every screen. Raises `Refused` or `Closed`."""
        async with self.turn:
            for _ in range(TRIES):
                if self.closed:
                    raise Closed
                now = log.millis()
                try:
                    after = moves.apply(self.state, event, now)
                except Refused:
                    # It may answer a move that another process has saved, and that this one has yet to hear of.
                    if settings.REDIS_URL and await self.read():
                        continue
                    raise
                if after is self.state or await self.save(event, after, now):
                    return
                await self.read()
        raise Unavailable

    async def save(self, event: Event, after: Room, now: int) -> bool:
        pool = self.pool if after.party.pool == self.pool.digest else await self.pool_of(after)
        snapshot = codec.dumps(after) if self.worth_a_snapshot(after) else ""
        entry = log.Entry(self.number + 1, now, VERSION, codec.dumps(event), snapshot)
        if not await storage.append(log.Append(self.id, entry, results.writes(self.id, self.state, after, pool))):
            return False
        MOVES.inc()
        hints.tell(self.code, entry=entry)
        self.advance(after, pool, [entry])
        return True

    def worth_a_snapshot(self, after: Room) -> bool:
        before, behind = self.state.tables, self.number - self.snapshot
        if len(before) != len(after.tables) or behind >= LONGEST_REPLAY:
            return True
        # A crowd's snapshot is large, and one of its tables is always starting a round.
        if behind < 10 * (len(before) - 1):
            return False
        pairs = zip(before, after.tables, strict=True)
        return any(new is not old and (new.match.round, new.over) != (old.match.round, old.over) for old, new in pairs)

    async def pool_of(self, room: Room) -> pools.Pool:
        if pool := pools.loaded.get(room.party.pool):
            return pool
        return await storage.read(pools.load, room.party.pool)

    async def catch_up(self, hinted: log.Entry | None = None) -> None:
        async with self.turn:
            if hinted and hinted.number == self.number + 1:
                await self.take([hinted])
            elif not hinted or hinted.number > self.number:
                await self.read()

    async def read(self) -> bool:
        entries = await storage.read(log.since, self.id, self.number)
        if entries and (entries[0].snapshot or (self.number and entries[0].number == self.number + 1)):
            await self.take(entries)
            return True
        return False

    async def take(self, entries: Sequence[log.Entry]) -> None:
        after = log.replay(self.state if self.number else None, entries)
        self.advance(after, await self.pool_of(after), entries)
        for entry in entries if settings.PARLOUR_RATE_LIMITS else ():
            self.allowances.made_elsewhere(self.sights, entry)

    def advance(self, after: Room, pool: pools.Pool, entries: Sequence[log.Entry]) -> None:
        party_too = not self.number or after.party is not self.state.party
        self.state, self.pool, self.sights = after, pool, Sights(after, self.sights if self.number else None)
        self.number, self.at = entries[-1].number, entries[-1].at
        if entries[0].snapshot:
            self.snapshot = entries[0].number
        for listener in self.listeners:
            listener.wake()
        self.changed(party_too)

    def close(self) -> None:
        self.closed = True
        for listener in self.listeners:
            listener.wake()
