"""The database threads, and their connections."""

import asyncio
import threading
import time

import pytest
from django.db import OperationalError, connections

from play.live import db_threads
from play.live.db_threads import DatabaseThreads, DatabaseUnavailable


def test_work_queued_behind_a_failure_is_refused_without_its_own_wait_for_the_database(settings, monkeypatch):
    settings.ON_SQLITE = False
    monkeypatch.setattr(db_threads, "ping", lambda: None)
    threads, queued, tried = DatabaseThreads(), threading.Event(), []

    def fail(name):
        queued.wait()
        tried.append(name)
        raise OperationalError

    async def run():
        threads.start()
        writes = [asyncio.create_task(threads.write(fail, name)) for name in ("first", "second")]
        await asyncio.sleep(0)
        queued.set()
        time.sleep(0.1)  # the loop is busy, so the writer gets to the second before the loop hears of the first
        errors = await asyncio.gather(*writes, return_exceptions=True)
        assert [type(error) for error in errors] == [DatabaseUnavailable] * 2
        assert await threads.write(lambda: "saved") == "saved"
        await threads.stop()

    asyncio.run(run())
    assert tried == ["first"]


def test_work_that_waits_for_the_database_is_refused_when_the_server_stops(settings, monkeypatch):
    def fail():
        raise OperationalError

    settings.ON_SQLITE = False
    monkeypatch.setattr(db_threads, "ping", fail)
    threads = DatabaseThreads()

    async def run():
        threads.start()
        with pytest.raises(DatabaseUnavailable):
            await threads.read(fail)
        waiting = asyncio.create_task(threads.write(lambda: "saved"))
        await asyncio.sleep(0)
        await threads.stop()
        with pytest.raises(DatabaseUnavailable):
            await waiting

    asyncio.run(run())


@pytest.mark.django_db(transaction=True)
def test_a_reader_keeps_its_connection_to_sqlite_and_returns_one_to_the_pool(settings):
    threads, closed = DatabaseThreads(), []

    def connect():
        db_threads.ping()
        used = connections["default"]
        close = used.close  # the tests' SQLite is in memory, where closing does nothing
        used.close = lambda: closed.append(close())

    async def run():
        threads.start()
        await threads.read(connect)
        after_read = len(closed)
        await threads.stop()
        return after_read, len(closed)

    assert asyncio.run(run()) == ((0, 1) if settings.ON_SQLITE else (1, 2))
