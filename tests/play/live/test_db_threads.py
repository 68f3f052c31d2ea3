"""The database threads when the connection is lost."""

import asyncio
import threading
import time

from django.db import OperationalError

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
