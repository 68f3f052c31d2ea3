"""The job that runs the `SWEEPERS` every few minutes, so that nobody has to set up a cron job."""

import logging
from datetime import timedelta

from django.conf import settings
from django.utils import timezone
from django.utils.module_loading import import_string
from django_tasks import task

from jobs import queue

FIRST_DELAY = timedelta(seconds=5)
INTERVAL = timedelta(minutes=5)

log = logging.getLogger(__name__)


def schedule(delay: timedelta) -> None:
    """Make sure of a sweep within this time. Each worker calls it as it starts, and each sweep for the next."""
    queue.enqueue(sweep, at=timezone.now() + delay)


@task
def sweep() -> None:
    schedule(INTERVAL)
    run_sweepers()


def run_sweepers() -> None:
    """Call every sweeper. A long sweep may overlap the next, so each must be safe to run twice at once."""
    for path in settings.SWEEPERS:
        try:
            import_string(path)()
        except Exception:
            log.exception("%s failed, and will be tried again.", path)
