"""The event loop's way to the database: one writer that keeps its connection, and a few readers."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from asgiref.sync import sync_to_async
from django import db

from play.live import log
from play.rules.base import Refused, gettext_noop

T = TypeVar("T")
BATCH = 150  # moves in one statement, which keeps it under SQLite's lowest limit on parameters

logger = logging.getLogger(__name__)


class Unavailable(Refused):
    def __init__(self) -> None:
        super().__init__(gettext_noop("The server cannot save just now, so that did not count. Try again in a moment."))


class Storage:
    """Until it is started, as in a command, work is done in the calling thread."""

    def __init__(self) -> None:
        self.writer: ThreadPoolExecutor | None = None
        self.readers: ThreadPoolExecutor | None = None
        self.queue: list[tuple[log.Append, asyncio.Future[bool]]] = []
        self.flushing: asyncio.Task[None] | None = None
        self.failing = False

    def start(self) -> None:
        self.writer, self.readers = ThreadPoolExecutor(1, "writer"), ThreadPoolExecutor(3, "reader")

    async def stop(self) -> None:
        if self.flushing:
            await self.flushing
        await self.write(db.connections.close_all)
        for pool in (self.writer, self.readers):
            if pool:
                pool.shutdown()
        self.writer = self.readers = None

    async def read(self, work: Callable[..., T], *args: object) -> T:
        return await self.run(self.readers, partial(work, *args), keep=False)

    async def write(self, work: Callable[..., T], *args: object) -> T:
        return await self.run(self.writer, partial(work, *args), keep=True)

    async def run(self, pool: ThreadPoolExecutor | None, work: Callable[[], T], *, keep: bool) -> T:
        try:
            if pool is None:
                return await sync_to_async(work)()
            result = await asyncio.get_running_loop().run_in_executor(pool, connected, work, keep)
        except db.Error as error:
            if not self.failing:
                logger.error("The database refuses, so moves are refused until it is back: %s", type(error).__name__)
            self.failing = True
            raise Unavailable from error
        self.failing &= not keep
        return result

    async def append(self, item: log.Append) -> bool:
        """Whether this process was the first to write that number. Moves that wait together are committed together."""
        saved: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        if self.writer is None:
            return bool(await self.write(log.append, [item]))
        self.queue.append((item, saved))
        self.flushing = self.flushing or asyncio.create_task(self.flush())
        return await saved

    async def flush(self) -> None:
        while self.queue:
            batch, self.queue = self.queue[:BATCH], self.queue[BATCH:]
            try:
                won = await self.write(log.append, [item for item, _ in batch])
            except Exception as error:  # noqa: BLE001 - each waiting move raises it
                for _, saved in batch:
                    if not saved.done():
                        saved.set_exception(error)
            else:
                for item, saved in batch:
                    if not saved.done():
                        saved.set_result(item.room in won)
        self.flushing = None


def connected(work: Callable[[], T], keep: bool) -> T:
    try:
        return work()
    except db.Error:
        keep = False
        raise
    finally:
        if not keep:
            db.connection.close()


storage = Storage()
