"""The server does the collector's scheduling, so nothing else would free what it misses."""

import asyncio
import gc
import weakref

import pytest

from play.live import gc_tuning
from play.live.db_threads import DatabaseUnavailable, database
from tests.support.socket_players import wait_until


class Knot:
    def __init__(self):
        self.itself = self


@pytest.fixture
def tended(monkeypatch):
    """Runs a function that takes the rooms held, while memory is tended and the database is down."""

    async def refuse(*_):
        raise DatabaseUnavailable

    async def run(work):
        rooms = []
        tending = asyncio.create_task(gc_tuning.collect_periodically(rooms))
        await asyncio.sleep(0)
        await work(rooms)
        assert not tending.done()

    monkeypatch.setattr(gc_tuning, "INTERVAL_SECONDS", 0.001)
    monkeypatch.setattr(database, "write", refuse)
    thresholds = gc.get_threshold()
    yield lambda work: asyncio.run(run(work))
    gc.unfreeze()
    gc.set_threshold(*thresholds)


async def grown_old(knot):
    await wait_until(lambda: any(found is knot for found in gc.get_objects(2)), 10)
    return weakref.ref(knot)


def test_old_garbage_is_collected_in_time_but_later_while_many_rooms_would_wait(tended, monkeypatch):
    async def work(rooms):
        rooms += range(100)
        monkeypatch.setattr(gc_tuning, "FULL_INTERVAL_SECONDS", 0)
        knot = await grown_old(Knot())
        await asyncio.sleep(0.05)
        assert knot()
        monkeypatch.setattr(gc_tuning, "EXTRA_SECONDS_PER_ROOM", 0.001)
        await wait_until(lambda: not knot(), 10)

    tended(work)


def test_old_garbage_is_collected_when_most_rooms_have_emptied(tended):
    async def work(rooms):
        rooms += range(8)
        knot = await grown_old(Knot())
        await asyncio.sleep(0.05)
        del rooms[1:]
        await wait_until(lambda: not knot(), 10)

    tended(work)
