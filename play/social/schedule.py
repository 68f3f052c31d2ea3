"""Works out when a group's evenings fall. It reads no database and no clock."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta
from itertools import count
from typing import NamedTuple
from zoneinfo import ZoneInfo

from play.models import Evening

LENGTH = timedelta(hours=3)  # an evening stays the next one for this long after its start
WEEK = timedelta(weeks=1)


class Occurrence(NamedTuple):
    starts: datetime  # in UTC
    usual_date: date  # the local date that it has unless it is moved


def usual_start(evening: Evening, day: date) -> datetime:
    """The evening's local time on this day.

    A time that the clocks skip or repeat has the offset from before the change, as it does in a calendar (RFC 5545).
    """
    return datetime.combine(day, evening.time, ZoneInfo(evening.zone))


def exceptions(evening: Evening) -> dict[date, datetime | None]:
    """The weeks that differ, by their usual date: where each was moved to, or None if it is skipped."""
    zone = ZoneInfo(evening.zone)
    return {
        date.fromisoformat(day): datetime.fromisoformat(moved).replace(tzinfo=zone) if moved else None
        for day, moved in sorted(evening.exceptions.items())
    }


def is_over(starts: datetime, now: datetime) -> bool:
    return starts.astimezone(UTC) + LENGTH <= now


def usual_dates(evening: Evening, now: datetime) -> Iterator[date]:
    """The dates of the evenings that are not over, as if none were moved or skipped."""
    first_week = max(0, (now.date() - evening.date) // WEEK - 1)
    dates = (evening.date + week * WEEK for week in (count(first_week) if evening.weekly else [0]))
    return (day for day in dates if not is_over(usual_start(evening, day), now))


def next_occurrence(evening: Evening | None, now: datetime) -> Occurrence | None:
    """The evening that is under way, or else the next one."""
    if evening is None or evening.cancelled:
        return None
    changed = exceptions(evening)
    starts = {day: moved for day, moved in changed.items() if moved and not is_over(moved, now)}
    if usual := next((day for day in usual_dates(evening, now) if day not in changed), None):
        starts[usual] = usual_start(evening, usual)
    return min((Occurrence(start.astimezone(UTC), day) for day, start in starts.items()), default=None)


def changed_weeks(evening: Evening, now: datetime) -> list[tuple[datetime, datetime | None]]:
    """The usual start of each skipped or moved week that is still to come, and where it was moved to."""
    weeks = ((usual_start(evening, day), moved) for day, moved in exceptions(evening).items())
    return [(usual, moved) for usual, moved in weeks if usual > now]


def exists(local: datetime) -> bool:
    """Whether the clocks ever show this local time. They skip an hour when summer time begins."""
    return local.astimezone(UTC).astimezone(local.tzinfo).replace(tzinfo=None) == local.replace(tzinfo=None)
