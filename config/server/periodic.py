"""Runs the `SWEEPERS` every few minutes inside the server, so that nobody has to set up a cron job."""

import asyncio
import logging

from django.conf import settings
from django.db import connections
from django.utils.module_loading import import_string

FIRST_DELAY_SECONDS = 5
INTERVAL_SECONDS = 5 * 60

log = logging.getLogger(__name__)


async def run() -> None:
    """Run the sweepers until cancelled. Every process does, so a sweeper must be safe to run twice at once."""
    await asyncio.sleep(FIRST_DELAY_SECONDS)
    while True:
        await asyncio.to_thread(run_sweepers)
        await asyncio.sleep(INTERVAL_SECONDS)


def run_sweepers() -> None:
    for path in settings.SWEEPERS:
        try:
            import_string(path)()
        except Exception:
            log.exception("%s failed, and will be tried again.", path)
        finally:
            connections.close_all()
