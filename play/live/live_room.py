"""One room's state in memory. A move is applied, then saved, and only then shown."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace

from django.conf import settings
from prometheus_client import Counter

from play import pools
from play.live import move_log, turn_index, wall_clock
from play.live.audience import Audience
from play.live.broadcast import broadcaster
from play.live.db_threads import DatabaseUnavailable, database
from play.live.rate_limit import MoveRateLimiter
from play.results import recording
from play.rules import VERSION, codec
from play.rules.base import MoveRefused
from play.rules.room import moves
from play.rules.room.events import Event
from play.rules.room.state import Identity, Room
from play.rules.room.striking import struck_cards
from play.rules.room.view import RoomViews

MAX_ATTEMPTS = 50
MAX_MOVES_BETWEEN_SNAPSHOTS = 500
MOVES_COUNTER = Counter("parlour_moves", "Moves that this server has saved")


class RoomClosed(Exception):
    """There is no such open room."""


class LiveRoom:
    """A cache of the state that a room's log leads to. `submit` and `catch_up` change it, one at a time."""

    state: Room
    room_views: RoomViews

    def __init__(self, id: int, code: str, circle: str) -> None:
        self.id, self.code, self.circle = id, code, circle
        self.number = self.at = 0  # of the last log entry applied
        self.snapshot_number = 0
        self.pool = pools.EMPTY
        self.ruled_pool = self.pool  # without the translations that have been taken down since it was built
        self.shown_pool = self.pool  # and without the text of the cards that the host has struck
        self.closed = False
        self.lock = asyncio.Lock()
        self.audience = Audience()
        self.leases: dict[Identity, int] = {}  # until when each person with no socket counts as online
        self.rate_limiter = MoveRateLimiter()
        self.changed: Callable[[bool], None] = lambda members_changed: None

    @property
    def is_shared(self) -> bool:
        """Whether another process may write to the log: another server, or by turns the worker."""
        return bool(settings.REDIS_URL) or self.state.party.setup.by_turns

    async def submit(self, event: Event) -> None:
        """Apply and save an event, then wake the sockets. Raises `MoveRefused` or `RoomClosed`.

        Concurrency is optimistic: if another process has taken the next number in the log, read its move and retry.
        """
        async with self.lock:
            for _ in range(MAX_ATTEMPTS):
                if self.closed:
                    raise RoomClosed
                now = wall_clock.now_ms()
                try:
                    after = moves.apply(self.state, event, now)
                except MoveRefused:
                    # The move may be valid after one that another process has saved and this one has not yet read.
                    if self.is_shared and await self.read_log():
                        continue
                    raise
                if after is self.state or await self.save(event, after, now):
                    return
                await self.read_log()
        raise DatabaseUnavailable

    async def save(self, event: Event, after: Room, now: int) -> bool:
        """Append the event to the log and advance to `after`. Return False if its number was taken."""
        assert self.lock.locked()
        pool = self.pool if after.party.pool == self.pool.digest else await self.pool_of(after)
        snapshot = codec.dumps(after) if self.needs_snapshot(after) else ""
        entry = move_log.LogEntry(self.number + 1, now, VERSION, codec.dumps(event), snapshot)
        writes = recording.writes_for_move(self.id, self.state, after, pool)
        writes += turn_index.writes_for_move(self.id, entry.number, self.state, after, event, now)
        if not await database.append(move_log.PendingMove(self.id, entry, writes)):
            return False
        MOVES_COUNTER.inc()
        broadcaster.publish(self.code, entry=entry)
        self.advance(after, pool, [entry])
        return True

    def needs_snapshot(self, after: Room) -> bool:
        """Whether to store the whole state with this move: when a game or round starts or ends, or one is overdue."""
        if after.party.setup.by_turns:
            return True  # so that later rules never have to replay days of moves
        before, since_snapshot = self.state.tables, self.number - self.snapshot_number
        if len(before) != len(after.tables) or since_snapshot >= MAX_MOVES_BETWEEN_SNAPSHOTS:
            return True
        # A crowd's snapshot is large, and one of its tables is always starting a round.
        if since_snapshot < 10 * (len(before) - 1):
            return False
        pairs = zip(before, after.tables, strict=True)
        return any(new is not old and (new.match.round, new.over) != (old.match.round, old.over) for old, new in pairs)

    async def pool_of(self, room: Room) -> pools.Pool:
        if pool := pools.cached_pools.get(room.party.pool):
            return pool
        return await database.read(pools.load, room.party.pool)

    async def catch_up(self, entry: move_log.LogEntry | None = None) -> None:
        """Apply the moves that this process has not seen. A broadcast `entry` that comes next saves a query."""
        async with self.lock:
            if entry and entry.number == self.number + 1:
                await self.replay([entry])
            elif not entry or entry.number > self.number:
                await self.read_log()

    async def read_log(self) -> bool:
        """Apply the log's new entries, and return whether there were any to apply."""
        assert self.lock.locked()
        entries = await database.read(move_log.entries_after, self.id, self.number)
        if entries and (entries[0].snapshot or (self.number and entries[0].number == self.number + 1)):
            await self.replay(entries)
            return True
        return False

    async def replay(self, entries: Sequence[move_log.LogEntry]) -> None:
        assert self.lock.locked()
        after = move_log.replay(self.state if self.number else None, entries)
        if self.number and after.party is not self.state.party and after.party == self.state.party:
            after = replace(after, party=self.state.party)  # a snapshot's copy would pass for a change
        self.advance(after, await self.pool_of(after), entries)
        for entry in entries if settings.PARLOUR_RATE_LIMITS else ():
            self.rate_limiter.count_remote_move(self.room_views, entry)

    def advance(self, after: Room, pool: pools.Pool, entries: Sequence[move_log.LogEntry]) -> None:
        members_changed = not self.number or after.party.members is not self.state.party.members
        if pool is not self.pool:
            self.ruled_pool = pool
        if pool is not self.pool or (after.party.struck and not (self.number and after.party is self.state.party)):
            self.shown_pool = self.ruled_pool.without_texts(struck_cards(after.party))
        self.state, self.pool, self.room_views = after, pool, RoomViews(after, self.room_views if self.number else None)
        self.number, self.at = entries[-1].number, entries[-1].at
        if entries[0].snapshot:
            self.snapshot_number = entries[0].number
        self.audience.show(self.room_views)
        self.changed(members_changed)

    def show_pool(self, shown: pools.Pool) -> None:
        """Render pages from this form of the pool, unless another game has started meanwhile."""
        if shown is not self.ruled_pool and shown.digest == self.pool.digest:
            self.ruled_pool, self.shown_pool = shown, shown.without_texts(struck_cards(self.state.party))
            for listener in self.audience.listeners:
                listener.wake()

    def close(self) -> None:
        self.closed = True
        for listener in self.audience.listeners:
            listener.wake()
