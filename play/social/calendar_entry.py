"""A group's evenings as an iCalendar file."""

from datetime import date, datetime
from functools import lru_cache
from zoneinfo import ZoneInfo

from icalendar import Calendar, Event, Timezone

from play.models import Evening
from play.social import schedule

ZONE_YEARS = 10  # for how long the file lists the zone's changes of offset


@lru_cache(maxsize=64)
def zone_component(zone: str, first_year: int, last_year: int) -> Timezone:
    return Timezone.from_tzinfo(ZoneInfo(zone), zone, date(first_year, 1, 1), date(last_year, 12, 31))


def build(evening: Evening, *, url: str, site_name: str, now: datetime) -> bytes:
    """The file. A moved week is a second event with the same UID, and `url` is the group's page."""

    def event(starts: datetime) -> Event:
        made = Event()
        made.add("uid", f"{evening.key}@parlour")
        made.add("sequence", evening.sequence)
        made.add("dtstamp", evening.changed_at)
        made.add("dtstart", starts)
        made.add("duration", schedule.LENGTH)
        made.add("summary", evening.group.name)
        made.add("description", url)
        made.add("url", url)
        made.add("status", "CANCELLED" if evening.cancelled else "CONFIRMED")
        return made

    events = [first := event(schedule.usual_start(evening, evening.date))]
    if evening.weekly:
        first.add("rrule", {"freq": "weekly"})
    for day, moved in schedule.exceptions(evening).items():
        if moved:
            events.append(event(moved))
            events[-1].add("recurrence-id", schedule.usual_start(evening, day))
        else:
            first.add("exdate", schedule.usual_start(evening, day))

    calendar = Calendar()
    calendar.add("version", "2.0")
    calendar.add("prodid", f"-//{site_name}//Evenings//EN")
    calendar.add("method", "PUBLISH")
    for component in (zone_component(evening.zone, evening.date.year - 1, now.year + ZONE_YEARS), *events):
        calendar.add_component(component)
    return bytes(calendar.to_ical())
