"""The figures of the admins' overview."""

import importlib.metadata
import shutil
from collections import Counter
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import Any, NamedTuple

from django.conf import settings
from django.db import connection
from django.db.models import Count, QuerySet
from django.db.models.functions import TruncWeek
from django.utils import timezone

from accounts.models import User
from config.backups import saving
from decks.moderation import queue as moderation
from jobs import queue
from play.models import Game, Room

WEEKS = 12  # guests' games are deleted soon after that
JOBS_LISTED = 10
LONG_DELAY = timedelta(minutes=10)
LATE_BACKUP = timedelta(hours=26)
LITTLE_ROOM_BYTES = 1 << 30


class Week(NamedTuple):
    monday: date
    games: int
    signups: int


class Weeks(NamedTuple):
    rows: list[Week]  # the present one first
    most_games: int
    most_signups: int


class FailedJob(NamedTuple):
    task: str
    cause: str
    given_up: bool


class Jobs(NamedTuple):
    failed: int  # given up, or waiting to be tried again
    newest: list[FailedJob]
    stalled: bool


class Disk(NamedTuple):
    free: int
    database: int
    is_low: bool


class Backup(NamedTuple):
    made_at: datetime | None
    nightly: bool
    is_late: bool


def open_rooms() -> dict[str, int]:
    return Room.objects.filter(closed_at=None).aggregate(all=Count("pk"), by_turns=Count("due_at"))


def moderation_queue(user: User) -> int:
    return sum(items.count() for items in moderation.waiting_items(user).values())


def count_by_week(rows: QuerySet[Any], column: str, since: date) -> Counter[date]:
    start = datetime.combine(since, time(), timezone.get_current_timezone())
    found = rows.filter(**{f"{column}__gte": start}).annotate(week=TruncWeek(column)).values_list("week")
    return Counter({week.date(): count for week, count in found.annotate(Count("pk")).order_by()})


def weeks() -> Weeks:
    today = timezone.localdate()
    mondays = [today - timedelta(days=today.weekday(), weeks=back) for back in range(WEEKS)]
    games = count_by_week(Game.objects.filter(practice=False), "ended_at", mondays[-1])
    signups = count_by_week(User.objects.all(), "date_joined", mondays[-1])
    rows = [Week(monday, games[monday], signups[monday]) for monday in mondays]
    while len(rows) > 1 and not (rows[-1].games or rows[-1].signups):
        rows.pop()
    return Weeks(rows, max(games.values(), default=1), max(signups.values(), default=1))


def jobs() -> Jobs:
    failed = queue.gone_wrong().order_by("-enqueued_at")
    newest = [FailedJob(job.task_path, queue.cause(job), job.status == "FAILED") for job in failed[:JOBS_LISTED]]
    return Jobs(failed.count(), newest, queue.delay() > LONG_DELAY.total_seconds())


def database_bytes() -> int:
    if connection.vendor == "sqlite":
        files = (Path(f"{connection.settings_dict['NAME']}{ending}") for ending in ("", "-wal"))
        return sum(file.stat().st_size for file in files if file.exists())
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_database_size(current_database())")
        return int(cursor.fetchone()[0])


def disk() -> Disk:
    free = shutil.disk_usage(settings.PARLOUR_DATA).free
    return Disk(free, database_bytes(), free < LITTLE_ROOM_BYTES)


def backup() -> Backup:
    made_at, nightly = saving.last_backup(), bool(settings.PARLOUR_BACKUPS)
    return Backup(made_at, nightly, bool(nightly and made_at and made_at < timezone.now() - LATE_BACKUP))


def version() -> str:
    return importlib.metadata.version("parlour")
