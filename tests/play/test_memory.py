"""The server does the collector's scheduling, so nothing else would free what it misses."""

import asyncio
import gc
import weakref

import pytest

from play.live import memory
from play.live.storage import Unavailable, storage
from tests.support.phones import until


class Knot:
    def __init__(self):
        self.itself = self


@pytest.fixture
def tended(monkeypatch):
    """Runs a function that takes the rooms held, while memory is tended and the database is down."""

    async def refuse(*_):
        raise Unavailable

    async def run(work):
        rooms = []
        tending = asyncio.create_task(memory.tend(rooms))
        await asyncio.sleep(0)
        await work(rooms)
        assert not tending.done()

    monkeypatch.setattr(memory, "EVERY", 0.001)
    monkeypatch.setattr(storage, "write", refuse)
    thresholds = gc.get_threshold()
    yield lambda work: asyncio.run(run(work))
    gc.unfreeze()
    gc.set_threshold(*thresholds)


async def grown_old(knot):
    await until(lambda: any(found is knot for found in gc.get_objects(2)), 10)
    return weakref.ref(knot)


def test_old_garbage_is_collected_in_time_but_later_while_many_rooms_would_wait(tended, monkeypatch):
    async def work(rooms):
        rooms += range(100)
        monkeypatch.setattr(memory, "FULL_EVERY", 0)
        knot = await grown_old(Knot())
        await asyncio.sleep(0.05)
        assert knot()
        monkeypatch.setattr(memory, "FOR_EACH_ROOM", 0.001)
        await until(lambda: not knot(), 10)

    tended(work)


def test_old_garbage_is_collected_when_most_rooms_have_emptied(tended):
    async def work(rooms):
        rooms += range(8)
        knot = await grown_old(Knot())
        await asyncio.sleep(0.05)
        del rooms[1:]
        await until(lambda: not knot(), 10)

    tended(work)
