"""Enqueuing jobs, and reading their state. A job is a function decorated with django-tasks' `@task`."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Count, Min, Q, QuerySet
from django.utils import timezone
from django_tasks import TaskResultStatus
from django_tasks.base import Task
from django_tasks_db.models import DBTaskResult

# A worker runs one job of each queue at a time, so a long job holds up only its own queue.
# `TASKS` in the settings lists them all. A task that names none is in "default".
MAIL = "mail"
PUSH = "push"
WEBHOOKS = "webhooks"
GAMES = "games"  # deadlines, and calling people to play
INTERACTIVE = "interactive"  # somebody is watching its progress

KEPT_ONCE_DONE = timedelta(hours=1)
KEPT_ONCE_FAILED = timedelta(days=14)


@dataclass(frozen=True, slots=True)
class JobStatus:
    id: str
    state: str
    attempts: int
    done: int = 0
    total: int = 0

    @property
    def succeeded(self) -> bool:
        return self.state == TaskResultStatus.SUCCESSFUL

    @property
    def failed(self) -> bool:
        return self.state == TaskResultStatus.FAILED

    @property
    def finished(self) -> bool:
        return self.succeeded or self.failed

    @property
    def running(self) -> bool:
        return self.state == TaskResultStatus.RUNNING

    @property
    def percent(self) -> int:
        return min(99, 100 * self.done // self.total) if self.total else 0


def enqueue(task: Task[..., Any], *, at: datetime | None = None, **arguments: Any) -> str:
    """Add a job in the caller's transaction, to run now or `at` a time, and return its id.

    If an equal job is waiting, that one is kept, at the earlier of the two times. One that has started does not count,
    since it may have missed the caller's change. The arguments are JSON values.
    """
    at, arguments = at or timezone.now(), dict(sorted(arguments.items()))  # SQLite compares JSON as text
    equal = DBTaskResult.objects.filter(
        status=TaskResultStatus.READY, task_path=task.module_path, args_kwargs={"args": [], "kwargs": arguments}
    )
    with transaction.atomic():
        # The lock keeps workers from starting it before the caller commits.
        if waiting := equal.select_for_update(skip_locked=True).first():
            equal.filter(pk=waiting.pk, run_after__gt=at).update(run_after=at)
            return str(waiting.pk)
        return task.using(run_after=at).enqueue(**arguments).id


def status(job_id: str) -> JobStatus | None:
    """Return a job's state and progress, or None once it has been swept."""
    return first_status(DBTaskResult.objects.filter(pk=job_id))


def find(task: Task[..., Any], **arguments: Any) -> JobStatus | None:
    """Return the newest job that has these arguments among its own, and is waiting, running or failed."""
    return first_status(with_arguments(**arguments).filter(task_path=task.module_path).order_by("-enqueued_at"))


def first_status(jobs: QuerySet[Any]) -> JobStatus | None:
    if row := jobs.values_list("pk", "status", "worker_ids", "return_value").first():
        pk, state, workers, progress = row
        return JobStatus(str(pk), state, len(workers), **(progress or {}))
    return None


def with_arguments(**arguments: Any) -> QuerySet[Any]:
    return DBTaskResult.objects.filter(**{f"args_kwargs__kwargs__{name}": value for name, value in arguments.items()})


def cancel(**arguments: Any) -> None:
    """Delete the waiting and failed jobs that have these arguments, such as those about a deleted account."""
    with_arguments(**arguments).exclude(status=TaskResultStatus.RUNNING).delete()


def unfinished_or_failed() -> QuerySet[Any]:
    return DBTaskResult.objects.exclude(status=TaskResultStatus.SUCCESSFUL)


def gone_wrong() -> QuerySet[Any]:
    """The jobs that were given up, or are waiting to be tried again."""
    return unfinished_or_failed().exclude(status=TaskResultStatus.RUNNING).exclude(traceback="")


def cause(job: "DBTaskResult[Any, Any]") -> str:
    """The last line of a failed job's traceback."""
    return str(job.traceback).strip().rpartition("\n")[2]


def counts() -> dict[str, int]:
    """Count the jobs by state. One that has failed and will be tried again is `retrying`."""
    ready = Q(status=TaskResultStatus.READY)
    return DBTaskResult.objects.aggregate(
        waiting=Count("pk", filter=ready & Q(traceback="")),
        retrying=Count("pk", filter=ready & ~Q(traceback="")),
        running=Count("pk", filter=Q(status=TaskResultStatus.RUNNING)),
        failed=Count("pk", filter=Q(status=TaskResultStatus.FAILED)),
    )


def delay() -> float:
    """Return the seconds for which the oldest job that is due has waited. It grows while there is no worker."""
    since = DBTaskResult.objects.ready().aggregate(since=Min("run_after"))["since"]
    return (timezone.now() - since).total_seconds() if since else 0


def retry_failed() -> int:
    """Make the jobs that were given up, or are waiting to be tried again, due at once. Return how many."""
    return gone_wrong().update(status=TaskResultStatus.READY, run_after=timezone.now(), worker_ids=[], finished_at=None)


def delete_finished() -> None:
    now = timezone.now()
    DBTaskResult.objects.successful().filter(finished_at__lt=now - KEPT_ONCE_DONE).delete()
    DBTaskResult.objects.failed().filter(finished_at__lt=now - KEPT_ONCE_FAILED).delete()
