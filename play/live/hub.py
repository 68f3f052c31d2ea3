"""The registry of rooms that this process holds in memory. It starts and stops with the server."""

import asyncio
import contextlib
import contextvars
import logging
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from asgiref.sync import async_to_sync
from django.conf import settings
from django.db import connection
from prometheus_client import Gauge

from play import models
from play.live import bots, heartbeat, move_log, takedowns
from play.live.broadcast import ALL_ROOMS_GROUP, broadcaster
from play.live.db_threads import DatabaseUnavailable, database
from play.live.live_room import LiveRoom
from play.live.scheduler import RoomScheduler
from play.rules.room.events import SetGroupName

T = TypeVar("T")
HEARTBEATS_PER_POLL = 3
ROOMS_GAUGE = Gauge("parlour_rooms", "Rooms held in memory", multiprocess_mode="livesum")

logger = logging.getLogger(__name__)


def find_open_room(code: str) -> tuple[int, str, str] | None:
    return models.Room.objects.filter(code=code, closed_at=None).values_list("pk", "code", "circle").first()


def is_in_use(live: LiveRoom) -> bool:
    """Whether a room must stay in memory. By turns it stays for a computer's move too, which nobody has to watch."""
    computer_to_move = live.state.party.setup.by_turns and bots.pending_turns(live.state)
    return bool(live.audience.listeners or live.leases or live.lock.locked() or computer_to_move)


class Hub:
    """Loads rooms on demand, keeps them up to date with other processes, and releases those not in use.

    Until `start`, as in a command or under `runserver`, it holds nothing and loads a room afresh for each call.
    """

    def __init__(self) -> None:
        self.loop: asyncio.AbstractEventLoop | None = None
        self.schedulers: dict[str, RoomScheduler] = {}
        self.loading: dict[str, asyncio.Task[RoomScheduler | None]] = {}
        self.unused: set[str] = set()  # codes of rooms that nobody was using at the last poll
        self.tasks: set[asyncio.Task[Any]] = set()
        self.liveness = heartbeat.Liveness()

    async def start(self) -> None:
        self.loop = asyncio.get_running_loop()
        database.start()
        self.spawn(self.run())
        self.spawn(broadcaster.run(self.on_message))

    async def stop(self) -> None:
        for code in list(self.schedulers):
            self.release(code)
        for task in self.tasks:
            task.cancel()
        await asyncio.gather(*self.tasks, return_exceptions=True)
        await database.stop()
        self.loop = None

    def spawn(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        """Start a background task that `stop` will cancel. It inherits no request's context variables."""
        task = asyncio.create_task(work, context=contextvars.Context())
        self.tasks.add(task)
        task.add_done_callback(self.tasks.discard)
        return task

    def call(self, work: Callable[..., Coroutine[Any, Any, T]], *args: Any) -> T:
        """Run a coroutine function on the hub's event loop from synchronous code, and return its result."""
        if self.loop is None:
            return async_to_sync(work)(*args)
        assert not connection.in_atomic_block, "The writer would wait for this transaction. Use transaction.on_commit."
        if not settings.ON_SQLITE:
            # Return the connection to the pool, or waiting requests could leave none for the work that they wait for.
            connection.close()
        return contextvars.Context().run(asyncio.run_coroutine_threadsafe, work(*args), self.loop).result()

    def current_room(self, code: str) -> LiveRoom | None:
        """Return the room if this process holds it and no other can have changed it. Any thread may call this."""
        scheduler = self.schedulers.get(code)
        return scheduler.live if scheduler and not scheduler.live.is_shared else None

    async def scheduler(self, code: str) -> RoomScheduler | None:
        """Return the scheduler of the open room with this code, loading or updating the room first if need be."""
        if self.loop is None:
            return await self.load(code)
        self.unused.discard(code)
        if scheduler := self.schedulers.get(code):
            if scheduler.live.is_shared:
                await scheduler.live.catch_up()
            return scheduler
        if code not in self.loading:
            self.loading[code] = self.spawn(self.load(code))
            self.loading[code].add_done_callback(lambda _: self.loading.pop(code))
        return await asyncio.shield(self.loading[code])

    async def load(self, code: str) -> RoomScheduler | None:
        if (room := await database.read(find_open_room, code)) is None:
            return None
        if self.loop and not self.liveness.is_current:
            await self.record_heartbeat()
        live = LiveRoom(*room)
        await live.catch_up()
        if not live.number:
            return None
        await takedowns.enforce([live])
        if live.state.party.practice and live.state.party.group:  # version 1 of the rules left such a room locked
            await live.submit(SetGroupName(live.state.party.group))
        scheduler = RoomScheduler(live, (lambda: self.liveness) if self.loop else None)
        if self.loop:
            self.schedulers[code] = scheduler
            broadcaster.subscribe(code)
            ROOMS_GAUGE.inc()
            scheduler.changed(True)
        return scheduler

    def release(self, code: str) -> None:
        """Drop a room from this process's memory. The room stays open."""
        self.schedulers.pop(code).stop()
        self.unused.discard(code)
        broadcaster.subscribe(code, on=False)
        ROOMS_GAUGE.dec()

    async def close(self, code: str, *, publish: bool = True) -> None:
        """Close the sockets of a room that has been closed in the database, and release it."""
        if publish:
            broadcaster.publish(code, closed=True)
        if scheduler := self.schedulers.get(code):
            scheduler.live.close()
            self.release(code)

    async def drop_sockets(self, user: int, *, publish: bool = True) -> None:
        """Close a user's sockets, so that each reconnects and authenticates again."""
        if publish:
            broadcaster.publish(ALL_ROOMS_GROUP, user=user)
        for scheduler in self.schedulers.values():
            for listener in scheduler.live.audience.listeners:
                if listener.viewer.who.user == user:
                    listener.drop()

    async def enforce_rulings(self, *, publish: bool = True) -> None:
        if publish:
            broadcaster.publish(ALL_ROOMS_GROUP, rulings=True)
        await takedowns.enforce([scheduler.live for scheduler in self.schedulers.values()])

    def on_message(self, message: dict[str, Any]) -> None:
        """Handle a broadcast from another process."""
        if "user" in message:
            self.spawn(self.drop_sockets(message["user"], publish=False))
        elif "rulings" in message:
            self.spawn(self.enforce_rulings(publish=False))
        elif "closed" in message:
            self.spawn(self.close(message["group"], publish=False))
        elif scheduler := self.schedulers.get(message["group"]):
            self.spawn(
                self.catch_up(scheduler.live, move_log.LogEntry(*message["entry"]) if "entry" in message else None)
            )

    async def catch_up(self, live: LiveRoom, entry: move_log.LogEntry | None = None) -> None:
        with contextlib.suppress(DatabaseUnavailable):
            await live.catch_up(entry)

    async def run(self) -> None:
        """Write heartbeats and poll the rooms, until cancelled."""
        heartbeats = 0
        while True:
            await asyncio.sleep(heartbeat.INTERVAL_MS / 1000)
            try:
                if self.schedulers:
                    await self.record_heartbeat()
                    if (heartbeats := heartbeats + 1) % HEARTBEATS_PER_POLL == 0:
                        await self.poll_rooms()
            except DatabaseUnavailable:
                continue
            except Exception:
                logger.exception("A heartbeat failed.")

    async def record_heartbeat(self) -> None:
        before, self.liveness = self.liveness, await database.write(heartbeat.record_heartbeat)
        if (before.living, before.outage) != (self.liveness.living, self.liveness.outage):
            for scheduler in self.schedulers.values():
                scheduler.changed(True)

    async def poll_rooms(self) -> None:
        """Pick up the moves, closings and rulings whose broadcasts were lost, and release unused rooms."""
        rooms = [scheduler.live for scheduler in self.schedulers.values()]
        latest = await database.read(move_log.latest_numbers, [live.id for live in rooms])
        for live in rooms:
            if live.code not in self.schedulers:
                continue
            if live.id not in latest:
                await self.close(live.code, publish=False)
            elif (latest[live.id] or 0) > live.number:
                self.spawn(self.catch_up(live))
            elif is_in_use(live):
                self.unused.discard(live.code)
            elif live.code in self.unused:
                self.release(live.code)
            else:
                self.unused.add(live.code)
        await self.enforce_rulings(publish=False)


hub = Hub()
