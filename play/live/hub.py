"""The rooms that this process holds. It starts and stops with the server."""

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

from play import models, takedowns
from play.live import log, memory, pulse
from play.live.hints import EVERYONE, hints
from play.live.keeper import Keeper
from play.live.room import LiveRoom
from play.live.storage import Unavailable, storage
from play.rules.room.events import Regroup

T = TypeVar("T")
CHECK_EVERY = 3  # heartbeats, after which the logs are looked at for moves and closings that no hint has told of
ROOMS = Gauge("parlour_rooms", "Rooms held in memory", multiprocess_mode="livesum")

logger = logging.getLogger(__name__)


def find(code: str) -> tuple[int, str, str] | None:
    return models.Room.objects.filter(code=code, closed_at=None).values_list("pk", "code", "circle").first()


class Hub:
    def __init__(self) -> None:
        self.loop: asyncio.AbstractEventLoop | None = None
        self.keepers: dict[str, Keeper] = {}
        self.loading: dict[str, asyncio.Task[Keeper | None]] = {}
        self.unused: set[str] = set()
        self.tasks: set[asyncio.Task[Any]] = set()
        self.pulse = pulse.Pulse()

    async def start(self) -> None:
        self.loop = asyncio.get_running_loop()
        storage.start()
        self.spawn(self.run())
        self.spawn(hints.run(self.hear))
        self.spawn(memory.tend(self.keepers))

    async def stop(self) -> None:
        for code in list(self.keepers):
            self.release(code)
        for task in self.tasks:
            task.cancel()
        await asyncio.gather(*self.tasks, return_exceptions=True)
        await storage.stop()
        self.loop = None

    def spawn(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        task = asyncio.create_task(work, context=contextvars.Context())
        self.tasks.add(task)
        task.add_done_callback(self.tasks.discard)
        return task

    def call(self, work: Callable[..., Coroutine[Any, Any, T]], *args: Any) -> T:
        """For code in a thread. Never call it inside a transaction, which the writer would have to wait for."""
        if self.loop is None:
            return async_to_sync(work)(*args)
        if not (settings.ON_SQLITE or connection.in_atomic_block):
            # Requests that waited with a connection each would leave none in the pool for the work that they wait for.
            connection.close()
        return contextvars.Context().run(asyncio.run_coroutine_threadsafe, work(*args), self.loop).result()

    async def keeper(self, code: str) -> Keeper | None:
        """Of the open room with this code, as its log now has it."""
        if self.loop is None:
            return await self.load(code)
        self.unused.discard(code)
        if keeper := self.keepers.get(code):
            if settings.REDIS_URL:
                await keeper.live.catch_up()
            return keeper
        if code not in self.loading:
            self.loading[code] = self.spawn(self.load(code))
            self.loading[code].add_done_callback(lambda _: self.loading.pop(code))
        return await asyncio.shield(self.loading[code])

    async def load(self, code: str) -> Keeper | None:
        if (room := await storage.read(find, code)) is None:
            return None
        if self.loop and not self.pulse.steady:
            await self.beat()
        live = LiveRoom(*room)
        if not await live.read():
            return None
        await takedowns.enforce([live])
        if live.state.party.practice and live.state.party.group:  # version 1 of the rules left such a room locked
            await live.submit(Regroup(live.state.party.group))
        keeper = Keeper(live, (lambda: self.pulse) if self.loop else None)
        if self.loop:
            self.keepers[code] = keeper
            hints.follow(code)
            ROOMS.inc()
            keeper.changed(True)
        return keeper

    def release(self, code: str) -> None:
        self.keepers.pop(code).stop()
        self.unused.discard(code)
        hints.follow(code, on=False)
        ROOMS.dec()

    async def close(self, code: str, *, tell: bool = True) -> None:
        if tell:
            hints.tell(code, closed=True)
        if keeper := self.keepers.get(code):
            keeper.live.close()
            self.release(code)

    async def drop_sockets(self, user: int, *, tell: bool = True) -> None:
        if tell:
            hints.tell(EVERYONE, user=user)
        for keeper in self.keepers.values():
            for listener in keeper.live.listeners:
                if listener.viewer.who.user == user:
                    listener.drop()

    async def enforce_rulings(self, *, tell: bool = True) -> None:
        if tell:
            hints.tell(EVERYONE, rulings=True)
        await takedowns.enforce([keeper.live for keeper in self.keepers.values()])

    def hear(self, hint: dict[str, Any]) -> None:
        if "user" in hint:
            self.spawn(self.drop_sockets(hint["user"], tell=False))
        elif "rulings" in hint:
            self.spawn(self.enforce_rulings(tell=False))
        elif "closed" in hint:
            self.spawn(self.close(hint["group"], tell=False))
        elif keeper := self.keepers.get(hint["group"]):
            self.spawn(self.catch_up(keeper.live, log.Entry(*hint["entry"]) if "entry" in hint else None))

    async def catch_up(self, live: LiveRoom, hinted: log.Entry | None = None) -> None:
        with contextlib.suppress(Unavailable):
            await live.catch_up(hinted)

    async def run(self) -> None:
        beats = 0
        while True:
            await asyncio.sleep(pulse.EVERY / 1000)
            try:
                if self.keepers:
                    await self.beat()
                    if (beats := beats + 1) % CHECK_EVERY == 0:
                        await self.check()
            except Unavailable:
                continue
            except Exception:
                logger.exception("A heartbeat failed.")

    async def beat(self) -> None:
        before, self.pulse = self.pulse, await storage.write(pulse.beat)
        if (before.living, before.outage) != (self.pulse.living, self.pulse.outage):
            for keeper in self.keepers.values():
                keeper.changed(True)

    async def check(self) -> None:
        held = [keeper.live for keeper in self.keepers.values()]
        heads = await storage.read(log.heads, [live.id for live in held])
        for live in held:
            if live.code not in self.keepers:
                continue
            if live.id not in heads:
                await self.close(live.code, tell=False)
            elif (heads[live.id] or 0) > live.number:
                self.spawn(self.catch_up(live))
            elif live.listeners or live.leases or live.turn.locked():
                self.unused.discard(live.code)
            elif live.code in self.unused:
                self.release(live.code)
            else:
                self.unused.add(live.code)
        await self.enforce_rulings(tell=False)


hub = Hub()
