"""The threads that run views: a small pool for each kind of request, with a bounded queue on the event loop.

No thread holds more than one database connection, and PostgreSQL's pool has one for every thread here.
"""

import asyncio
import contextlib
import contextvars
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from django.db import connections

from accounts.request_limits import Work

T = TypeVar("T")
SLOW_SECONDS = 0.25


class Busy(Exception):
    """Too many requests are waiting, or this one has waited too long."""


class ThreadPool:
    """Runs jobs in order of arrival. At most `waiting` wait, each for at most `seconds`.

    Python runs one thread at a time, so more busy threads only slow each other and the games. With `at_once`, only that
    many jobs run together, not counting those that have already taken `SLOW_SECONDS`.
    """

    def __init__(self, name: str, *, threads: int, waiting: int, seconds: float, at_once: int | None = None) -> None:
        self.max_waiting, self.seconds, self.waiting = waiting, seconds, 0
        # An executor for each thread, so that the one used last is used next, and the rest need never start.
        self.idle = [ThreadPoolExecutor(1, name) for _ in range(threads)]
        self.free_threads = asyncio.Semaphore(threads)
        self.turns = asyncio.Semaphore(at_once or threads)

    async def run(self, job: Callable[[], T]) -> T:
        """Return the job's result, or raise `Busy` without having started it."""
        async with self.thread() as thread:
            # An empty context keeps one request's language and time zone from the next.
            running = asyncio.wrap_future(thread.submit(contextvars.Context().run, job))
            try:
                await asyncio.wait([running], timeout=SLOW_SECONDS)
            finally:
                self.turns.release()
            return await running

    @contextlib.asynccontextmanager
    async def thread(self) -> AsyncIterator[ThreadPoolExecutor]:
        """Wait for a thread and a turn. The caller gives the turn back."""
        if self.waiting >= self.max_waiting:
            raise Busy
        async with contextlib.AsyncExitStack() as held:
            self.waiting += 1
            try:
                async with asyncio.timeout(self.seconds):
                    await held.enter_async_context(self.free_threads)
                    await self.turns.acquire()
            except TimeoutError:
                raise Busy from None
            finally:
                self.waiting -= 1
            thread = self.idle.pop()
            held.callback(self.idle.append, thread)
            yield thread


POOLS = {
    Work.PAGE: ThreadPool("page", threads=8, at_once=1, waiting=1000, seconds=60),
    Work.GAME: ThreadPool("game", threads=4, at_once=1, waiting=1000, seconds=30),
    Work.PROBE: ThreadPool("probe", threads=1, waiting=100, seconds=10),
    Work.STATIC: ThreadPool("static", threads=1, waiting=2000, seconds=30),
    Work.PASSWORD: ThreadPool("password", threads=2, waiting=300, seconds=120),
    Work.HEAVY: ThreadPool("heavy", threads=3, waiting=32, seconds=120),
    Work.LARGE_BODY: ThreadPool("large-body", threads=1, waiting=32, seconds=120),
}


async def close_connections() -> None:
    """Close the idle threads' connections, so that SQLite is left as one file."""
    for pool in POOLS.values():
        for thread in list(pool.idle):
            await asyncio.wrap_future(thread.submit(connections.close_all))
