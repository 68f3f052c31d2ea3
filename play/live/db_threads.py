"""Runs the event loop's database work in threads: one writer, and a few readers."""

import asyncio
import contextlib
import logging
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from asgiref.sync import sync_to_async
from django import db
from django.conf import settings
from django.db.backends.base.base import BaseDatabaseWrapper

from accounts.storage_faults import is_full_disk
from play.live import move_log
from play.rules.base import MoveRefused, gettext_noop

T = TypeVar("T")
BATCH_SIZE = 150  # moves in one statement, which keeps it under SQLite's lowest limit on parameters
RECONNECT_WAIT_SECONDS = 0.5  # how long work waits for a lost connection, before all work is refused at once
CONNECTION_ERRORS = (db.OperationalError, db.InterfaceError)

logger = logging.getLogger(__name__)


class DatabaseUnavailable(MoveRefused):
    def __init__(self, *, full_disk: bool = False) -> None:
        super().__init__(
            gettext_noop("The server’s disk is full, so that did not count. Tell whoever runs the server.")
            if full_disk
            else gettext_noop("The server cannot save just now, so that did not count. Try again in a moment.")
        )


class DatabaseThreads:
    """The writer and reader threads. Until `start`, as in a command, work goes through `sync_to_async`."""

    def __init__(self) -> None:
        self.writer: ThreadPoolExecutor | None = None
        self.readers: ThreadPoolExecutor | None = None
        self.connections: list[BaseDatabaseWrapper] = []  # one for each thread that has started
        self.queue: list[tuple[move_log.PendingMove, asyncio.Future[bool]]] = []
        self.flushing: asyncio.Task[None] | None = None
        self.failing = False
        self.probing: asyncio.Task[None] | None = None
        self.wait_until = 0.0
        self.connection_failures = 0  # counted by the threads, which know before the event loop does

    def start(self) -> None:
        self.writer = ThreadPoolExecutor(1, "writer", self.note_connection)
        self.readers = ThreadPoolExecutor(3, "reader", self.note_connection)

    def note_connection(self) -> None:
        connection = db.connections[db.DEFAULT_DB_ALIAS]
        connection.inc_thread_sharing()  # so that `stop` may close it
        self.connections.append(connection)

    async def stop(self) -> None:
        if self.flushing:
            await self.flushing
        if self.probing:
            self.probing.cancel()
        pools, self.writer, self.readers = (self.writer, self.readers), None, None
        await asyncio.to_thread(self.end_threads, *pools)

    def end_threads(self, *pools: ThreadPoolExecutor | None) -> None:
        for pool in pools:
            if pool:
                pool.shutdown()
        while self.connections:
            self.connections.pop().close()

    async def read(self, work: Callable[..., T], *args: object) -> T:
        return await self.run(self.readers, partial(work, *args), writing=False)

    async def write(self, work: Callable[..., T], *args: object) -> T:
        return await self.run(self.writer, partial(work, *args), writing=True)

    async def run(self, pool: ThreadPoolExecutor | None, work: Callable[[], T], *, writing: bool) -> T:
        """Run `work` in the pool. Any database error is raised as `DatabaseUnavailable`."""
        loop = asyncio.get_running_loop()
        try:
            if pool is None:
                return await sync_to_async(work)()
            if self.probing:
                await asyncio.wait([self.probing], timeout=max(0, self.wait_until - loop.time()))
                if self.probing or self.writer is None:  # `stop` also ends the probe
                    raise DatabaseUnavailable
            result = await loop.run_in_executor(pool, self.attempt, work, writing, self.connection_failures)
        except db.Error as error:
            full_disk = is_full_disk(error)
            if not self.failing:
                cause = "its disk is full" if full_disk else type(error).__name__
                logger.error("The database refuses, so moves are refused until it is back: %s", cause)
            self.failing = True
            if pool and not self.probing and isinstance(error, CONNECTION_ERRORS):
                self.probing, self.wait_until = asyncio.create_task(self.probe()), loop.time() + RECONNECT_WAIT_SECONDS
            raise DatabaseUnavailable(full_disk=full_disk) from error
        if self.failing and writing:
            logger.warning("The database is back.")
            self.failing = False
        return result

    def attempt(self, work: Callable[[], T], writing: bool, connection_failures: int) -> T:
        # Refuse work that was queued before a failure: a thread starts it before the event loop learns of that.
        if self.probing or self.connection_failures != connection_failures:
            raise DatabaseUnavailable
        try:
            return run_with_connection(work, writing)
        except CONNECTION_ERRORS:
            self.connection_failures += 1
            raise

    async def probe(self) -> None:
        """Ping the database until it answers, so that queued moves need not each wait for their own timeout."""
        loop = asyncio.get_running_loop()
        try:
            while True:
                with contextlib.suppress(db.Error):
                    return await loop.run_in_executor(self.writer, run_with_connection, ping, True)
                await asyncio.sleep(RECONNECT_WAIT_SECONDS / 2)
        finally:
            self.probing = None

    async def append(self, item: move_log.PendingMove) -> bool:
        """Save a move, and return False if its number was taken. Moves queued together share one commit."""
        saved: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        if self.writer is None:
            return (await self.write(move_log.append, [item]))[0]
        self.queue.append((item, saved))
        self.flushing = self.flushing or asyncio.create_task(self.flush())
        return await saved

    async def flush(self) -> None:
        while self.queue:
            batch, self.queue = self.queue[:BATCH_SIZE], self.queue[BATCH_SIZE:]
            try:
                inserted = await self.write(move_log.append, [item for item, _ in batch])
            except Exception as error:  # noqa: BLE001 - each waiting move raises it
                for _, saved in batch:
                    if not saved.done():
                        saved.set_exception(error)
            else:
                for (_, saved), was_inserted in zip(batch, inserted, strict=True):
                    if not saved.done():
                        saved.set_result(was_inserted)
        self.flushing = None


def ping() -> None:
    with db.connection.cursor() as cursor:
        cursor.execute("SELECT 1")


def retry_while_locked(work: Callable[[], T]) -> T:
    """Retry `work` every millisecond while SQLite is locked.

    SQLite's own waits grow longer with each try, and would miss the short gaps between a large write's batches.
    """
    if db.connection.connection is None:
        with db.connection.cursor() as cursor:
            cursor.execute("PRAGMA busy_timeout = 1")
    give_up = time.monotonic() + db.connection.settings_dict["OPTIONS"]["timeout"]
    while True:
        try:
            return work()
        except db.OperationalError as error:
            if "locked" not in str(error) or time.monotonic() > give_up:
                raise


def run_with_connection(work: Callable[[], T], writing: bool) -> T:
    """Run `work`. A reader then returns its connection to PostgreSQL's pool, and a failure closes any.

    A connection to SQLite is kept, since a new one has to parse the whole schema.
    """
    keep_open = writing or settings.ON_SQLITE
    try:
        return retry_while_locked(work) if writing and settings.ON_SQLITE else work()
    except db.Error:
        keep_open = False
        raise
    finally:
        if not keep_open:
            db.connection.close()


database = DatabaseThreads()
