"""Setting, moving and cancelling a group's evenings, and saying who is coming."""

from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from django.db import transaction
from django.utils import timezone

from accounts.models import User
from play.models import Evening, Group, Membership
from play.models.rooms import new_key
from play.rooms import groups
from play.rules.base import MoveRefused, gettext_noop
from play.rules.room.events import Join
from play.social import members, notifications, schedule, series

MAX_AHEAD = timedelta(days=2 * 365)


def find(group: Group) -> Evening | None:
    return Evening.objects.filter(group=group).select_related("group").first()


def check_start(starts: datetime) -> None:
    now = timezone.now()
    if starts <= now:
        raise MoveRefused(gettext_noop("That time has passed. Pick a later one."))
    if starts > now + MAX_AHEAD:
        raise MoveRefused(gettext_noop("Pick a date in the next two years."))
    if not schedule.exists(starts):
        raise MoveRefused(gettext_noop("The clocks go forward that night, and skip that time. Pick another."))


def save_change(
    evening: Evening, by: User, message: str, starts: datetime | None = None, week: date | None = None
) -> None:
    """Save the evening as a new revision, and tell the other members. `week` is given if only that one changed."""
    evening.sequence += bool(evening.pk)
    evening.changed_at = timezone.now()
    evening.save()
    topic = f"evening:{week}" if week else "evening"
    until = starts + schedule.LENGTH if starts and (week or not evening.weekly) else None
    notifications.tell_members(evening.group, topic, message, but=by, when=starts, until=until)


@transaction.atomic
def plan(*, group: Group, by: User, day: date, at: time, zone: str, weekly: bool) -> None:
    """Set the group's next evening, or change the one that it has. `day` and `at` are local to `zone`."""
    members.lock(group)
    series.make_way_for_evenings(group)
    evening = find(group) or Evening(group=group)
    before = schedule.next_occurrence(evening, timezone.now()) if evening.pk else None
    if before and (before.usual_date, evening.time, evening.zone, evening.weekly) == (day, at, zone, weekly):
        return
    check_start(starts := datetime.combine(day, at, ZoneInfo(zone)))
    if (
        evening.pk
        and not evening.weekly
        and schedule.is_over(schedule.usual_start(evening, evening.date), timezone.now())
    ):
        evening.key = new_key()  # so that calendars keep the evening that took place
    still_skipped = (
        other
        for other, moved in (schedule.exceptions(evening) if before and weekly else {}).items()
        if not moved and other > day and other.weekday() == day.weekday()
    )
    evening.exceptions = dict.fromkeys(other.isoformat() for other in still_skipped)
    evening.date, evening.time, evening.zone, evening.weekly, evening.cancelled = day, at, zone, weekly, False
    if weekly:
        message = gettext_noop("“%(group)s” meets every week, starting on %(when)s.")
    elif before:
        message = gettext_noop("The evening of “%(group)s” is now on %(when)s.")
    else:
        message = gettext_noop("“%(group)s” meets on %(when)s.")
    save_change(evening, by, message, starts)


@transaction.atomic
def cancel(*, group: Group, by: User) -> None:
    """Cancel the evening, with all its weeks. The row stays, so that calendars can learn of it."""
    members.lock(group)
    if (evening := find(group)) and (coming := schedule.next_occurrence(evening, timezone.now())):
        evening.cancelled = True
        group.memberships.update(reply="", reply_for=None)
        if evening.weekly:
            save_change(evening, by, gettext_noop("“%(group)s” no longer meets every week."))
        else:
            save_change(evening, by, gettext_noop("“%(group)s” will not meet on %(when)s."), coming.starts)


def get_weekly(group: Group, day: date) -> Evening:
    """Lock and return the weekly evening, provided that `day` is one of its usual dates."""
    members.lock(group)
    evening = find(group)
    if not (evening and evening.weekly and not evening.cancelled and day >= evening.date) or (
        day.weekday() != evening.date.weekday() or day > timezone.now().date() + MAX_AHEAD
    ):
        raise changed_error()
    return evening


def changed_error() -> MoveRefused:
    return MoveRefused(gettext_noop("The evening has changed meanwhile. Look at it again."))


@transaction.atomic
def skip_week(*, group: Group, by: User, day: date) -> None:
    evening = get_weekly(group, day)
    if starts := schedule.exceptions(evening).get(day, schedule.usual_start(evening, day)):
        evening.exceptions[day.isoformat()] = None
        save_change(evening, by, gettext_noop("“%(group)s” will not meet on %(when)s."), starts, day)


@transaction.atomic
def move_week(*, group: Group, by: User, day: date, to_day: date, at: time) -> None:
    evening = get_weekly(group, day)
    starts = datetime.combine(to_day, at, ZoneInfo(evening.zone))
    if starts == schedule.usual_start(evening, day):
        restore_week(group=group, by=by, day=day)
    elif starts != schedule.exceptions(evening).get(day):
        check_start(starts)
        evening.exceptions[day.isoformat()] = starts.replace(tzinfo=None).isoformat()
        save_change(evening, by, gettext_noop("One evening of “%(group)s” has moved to %(when)s."), starts, day)


@transaction.atomic
def restore_week(*, group: Group, by: User, day: date) -> None:
    """Put a skipped or moved week back at its usual time."""
    evening = get_weekly(group, day)
    if day.isoformat() in evening.exceptions:
        del evening.exceptions[day.isoformat()]
        message = gettext_noop("“%(group)s” meets on %(when)s after all.")
        save_change(evening, by, message, schedule.usual_start(evening, day), day)


def reply(*, group: Group, user: User, starts: datetime | None, answer: Membership.Reply) -> None:
    """Say whether a member is coming to the evening that `starts` then, which must still be the next one."""
    coming = schedule.next_occurrence(find(group), timezone.now())
    if coming is None or coming.starts != starts:
        raise changed_error()
    if not members.of(group).filter(user=user).update(reply=answer, reply_for=starts):
        raise MoveRefused(gettext_noop("Join the group first."))


def open_room(*, group: Group, by: User, host: Join, site: str, hosting_open: bool = False) -> str:
    """Take a host to the group's room, and return its code. If that opens it, the other members are told."""
    before = groups.open_room_code(group)
    if (code := groups.get_or_open_room(group=group, host=host, site=site, hosting_open=hosting_open)) != before:
        notifications.tell_room_is_open(group, code, but=by)
    return code
