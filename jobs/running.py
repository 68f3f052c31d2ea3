"""Running one job: claiming it, keeping its lease, and recording its progress and its end.

django-tasks-db tries a job once, and leaves it running for ever if its worker is killed. So two of its columns have a
second use while a job runs: `run_after` is the end of the worker's lease, and `return_value` is the progress.
"""

import logging
import os
import socket
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db import Error, connection, transaction
from django.db.models import QuerySet
from django.utils import timezone
from django_tasks import TaskResultStatus
from django_tasks_db.models import DBTaskResult

LEASE = timedelta(seconds=15)
RENEW_SECONDS = 3
PROGRESS_SECONDS = 0.5
MAX_ATTEMPTS = 15
FIRST_RETRY = timedelta(seconds=5)
LONGEST_RETRY = timedelta(hours=1)
NO_ARGUMENTS: dict[str, Any] = {"args": [], "kwargs": {}}

log = logging.getLogger(__name__)


class LeaseLost(BaseException):
    """Stops a job that another worker has taken over. Like a cancellation, it is not for the job to catch."""


class WorkerDied(Exception):
    """The cause recorded for a job whose worker stopped renewing its lease."""


@dataclass(slots=True)
class Attempt:
    job: DBTaskResult[Any, Any]
    done: int = 0
    total: int = 0
    reported_at: float = 0

    def update(self, **columns: Any) -> bool:
        """Write to the job's row, unless this attempt has lost it. Return whether it was written."""
        ours = DBTaskResult.objects.running().filter(pk=self.job.pk, started_at=self.job.started_at)
        return bool(ours.update(**columns))


current_attempt: ContextVar[Attempt | None] = ContextVar("current_attempt", default=None)


def report_progress(done: int, total: int) -> None:
    """Record how far the running job has got. It is cheap to call often, and does nothing outside a job."""
    if (attempt := current_attempt.get()) is None:
        return
    attempt.done, attempt.total = done, total
    if time.monotonic() - attempt.reported_at >= PROGRESS_SECONDS:
        attempt.reported_at = time.monotonic()
        if not attempt.update(return_value={"done": done, "total": total}):
            raise LeaseLost


def advance() -> None:
    """Count one more step towards the total that the running job last reported."""
    if (attempt := current_attempt.get()) and attempt.total:
        report_progress(attempt.done + 1, attempt.total)


def due() -> QuerySet[Any]:
    """The jobs whose time has come, and those whose lease has run out."""
    unfinished = [TaskResultStatus.READY, TaskResultStatus.RUNNING]
    return DBTaskResult.objects.filter(status__in=unfinished, run_after__lte=timezone.now())


def claim(jobs: QuerySet[Any]) -> Attempt | None:
    """Take the first of these jobs that no other worker is taking."""
    with transaction.atomic():
        if (job := jobs.select_for_update(skip_locked=True).first()) is None:
            return None
        if job.status == TaskResultStatus.RUNNING:
            log.warning("The worker of %s stopped in the middle of it.", job.task_path)
        job.claim(f"{socket.gethostname()}:{os.getpid()}")
        attempt = Attempt(job)
        attempt.update(run_after=timezone.now() + LEASE, return_value=None)  # without an earlier attempt's progress
    return attempt


def run(attempt: Attempt) -> Exception | None:
    """Run a claimed job and record its end. Return its error, if it raised one."""
    job, token = attempt.job, current_attempt.set(attempt)
    try:
        if len(job.worker_ids) > MAX_ATTEMPTS:
            raise WorkerDied("Its worker stopped in the middle of it. The machine may be short of memory.")
        with lease_renewed(attempt):
            job.task.call(*job.args_kwargs["args"], **job.args_kwargs["kwargs"])
    except LeaseLost:
        return None
    except Exception as error:  # noqa: BLE001
        record_failure(attempt, error)
        return error
    finally:
        current_attempt.reset(token)
    ended = {"finished_at": timezone.now(), "exception_class_path": "", "traceback": "", "return_value": None}
    attempt.update(status=TaskResultStatus.SUCCESSFUL, args_kwargs=NO_ARGUMENTS, **ended)
    return None


def record_failure(attempt: Attempt, error: Exception) -> None:
    """Keep the cause, and either put the job back for later or give it up."""
    path, attempts, now = attempt.job.task_path, len(attempt.job.worker_ids), timezone.now()
    cause = {
        "exception_class_path": f"{type(error).__module__}.{type(error).__qualname__}",
        "traceback": "".join(traceback.format_exception(error)).replace("\0", ""),
    }
    if attempts >= MAX_ATTEMPTS:
        log.error("%s failed for the last time. See `parlour jobs`.", path, exc_info=error)
        attempt.update(status=TaskResultStatus.FAILED, finished_at=now, **cause)
        return
    delay = min(FIRST_RETRY * 2 ** (attempts - 1), LONGEST_RETRY)
    details = error if attempts == 1 and not isinstance(error, OSError) else None
    name, seconds = type(error).__name__, delay.total_seconds()
    log.warning("%s failed (%s), and will be tried again in %d s.", path, name, seconds, exc_info=details)
    attempt.update(status=TaskResultStatus.READY, run_after=now + delay, **cause)


def hand_back(attempt: Attempt) -> None:
    """Put back a job that a stopping worker cannot finish, without counting the attempt."""
    attempt.update(status=TaskResultStatus.READY, run_after=timezone.now(), worker_ids=attempt.job.worker_ids[:-1])


@contextmanager
def lease_renewed(attempt: Attempt) -> Iterator[None]:
    ended = threading.Event()

    def renew() -> None:
        while not ended.wait(RENEW_SECONDS):
            with suppress(Error):  # the next renewal may get through
                attempt.update(run_after=timezone.now() + LEASE)
            connection.close()

    threading.Thread(target=renew, name="lease", daemon=True).start()
    try:
        yield
    finally:
        ended.set()
