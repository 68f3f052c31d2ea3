"""Waiting for a job, and running it here when there may be no worker, as in a script or under `runserver`."""

import logging
import time

from django.conf import settings
from django.db import connection
from django.http import HttpRequest

from jobs import queue, running
from jobs.queue import JobStatus

POLL_SECONDS = 0.1
BROWSER_SECONDS = 2
PROGRAM_SECONDS = 30

log = logging.getLogger(__name__)


class OwnWorker:
    """Whether this process has started a worker."""

    started = False


def has_worker() -> bool:
    return OwnWorker.started or settings.PARLOUR_WORKER == "separate"


def run_unless_worker(job_id: str) -> None:
    """Try a committed job once in this process, unless a worker is known to be there for it."""
    if not has_worker() and (attempt := running.claim(running.due().filter(pk=job_id))) and running.run(attempt):
        log.warning("That job waits for a worker. If no server is running, start `parlour worker`.")


def patience(request: HttpRequest) -> float:
    """How long a request should wait for its job. A program that posts a form will not watch a page of progress."""
    return BROWSER_SECONDS if "text/html" in request.headers.get("Accept", "") else PROGRAM_SECONDS


def wait_for(job_id: str, *, seconds: float) -> JobStatus | None:
    """Give a committed job some seconds to end, so that a short one needs no page of progress. Return its status."""
    run_unless_worker(job_id)
    deadline = time.monotonic() + seconds
    while (job := queue.status(job_id)) and not job.finished and has_worker() and time.monotonic() < deadline:
        connection.close()  # back to the pool
        time.sleep(POLL_SECONDS)
    return job
