"""Collects garbage in short pauses while games run, and gives memory back once a crowd has gone home."""

import asyncio
import contextlib
import ctypes
import gc
import logging
import sys
import time
from collections.abc import Sized

from django import db

from play.live.db_threads import DatabaseUnavailable, database
from play.rendering import region_html

INTERVAL_SECONDS = 0.2  # seconds
# A full collection takes about a millisecond a room, so it comes the more seldom the more rooms it would hold up.
FULL_INTERVAL_SECONDS, EXTRA_SECONDS_PER_ROOM = 30, 1
SPARES = 256  # at most, of each kind

log = logging.getLogger(__name__)


async def collect_periodically(rooms: Sized) -> None:
    """CPython collects when more is made than freed. A move frees as much as it makes, so left to itself the collector
    would wait until every room's state was new, and then stop all games to walk it.
    """
    gc.freeze()  # what has been imported stays for good
    gc.set_threshold(5_000, 5, 1_000_000)  # for a large request, between two of our collections
    peak, collected = 0, time.monotonic()
    while True:
        await asyncio.sleep(INTERVAL_SECONDS)
        if 4 * len(rooms) < (peak := max(peak, len(rooms))):
            try:
                await release_memory()
            except Exception:
                log.exception("Memory could not be given back.")
            peak, collected = len(rooms), time.monotonic()
        elif time.monotonic() - collected > FULL_INTERVAL_SECONDS + EXTRA_SECONDS_PER_ROOM * len(rooms):
            gc.collect()
            collected = time.monotonic()
        else:
            gc.collect(1)


async def release_memory() -> None:
    """CPython keeps each megabyte for as long as one object is in it, so a few survivors matter more than garbage."""
    with contextlib.suppress(DatabaseUnavailable):
        await database.write(db.connections.close_all)  # for its prepared statements
    region_html.clear_caches()
    gc.collect()
    await renew_spares()
    (getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache)()  # the first from Python 3.13
    gc.collect()
    # Only glibc has this, and only glibc needs asking.
    with contextlib.suppress(AttributeError, OSError, TypeError):
        ctypes.CDLL(None).malloc_trim(0)


async def renew_spares() -> None:
    """The event loop keeps used objects to use again, from all over. This swaps them for ones that lie together."""
    loop = asyncio.get_running_loop()
    taken = [(loop.call_later(0.001, int), loop.call_soon(int), iter(loop.create_future())) for _ in range(2 * SPARES)]
    await asyncio.sleep(0.01)
    # The newest are let go first, and become the spares. That leaves no room for the old ones.
    while taken:
        taken.pop()
