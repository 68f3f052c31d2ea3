"""A group's evenings: when they fall, who is told, who is coming, and the calendar entry."""

from datetime import UTC, date, datetime, time

import pytest
import time_machine
from django.test import Client
from icalendar import Calendar

from accounts import notices
from accounts.models import Notice, NoticeKind
from play.models import Evening
from play.rooms import lifecycle
from play.social import schedule

# Clocks go forward on 14 March 2027 in New York, and on 28 March in Paris.
FRIDAYS = {"day": "2027-03-19", "at": "20:00", "zone": "Europe/Paris", "weekly": "on"}


def utc(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


@pytest.fixture(autouse=True)
def clock():
    with time_machine.travel(utc("2027-03-18 12:00")) as traveller:
        yield traveller


def shown(person, link, zone="UTC"):
    person.client.cookies["parlour_zone"] = zone
    return person.page(link).says(".when")


def events(link):
    return Calendar.from_ical(Client().get(link + "evening.ics").content).walk("VEVENT")


@pytest.mark.parametrize(
    ("at", "now", "starts"),
    [
        (time(20), "2027-03-21 21:59", "2027-03-21 19:00"),  # under way
        (time(20), "2027-03-21 22:00", "2027-03-28 18:00"),
        (time(20), "2027-10-25 00:00", "2027-10-31 19:00"),
        (time(2, 30), "2027-03-25 00:00", "2027-03-28 01:30"),  # the clocks skip it
        (time(2, 30), "2027-10-25 00:00", "2027-10-31 00:30"),  # and pass it twice
    ],
)
def test_a_weekly_evening_keeps_its_local_time(at, now, starts):
    sundays = Evening(date=date(2027, 3, 7), time=at, zone="Europe/Paris", weekly=True)
    assert schedule.next_occurrence(sundays, utc(now)).starts == utc(starts)


def test_members_see_the_evening_in_their_own_zone_across_summer_time(ana, bo, link, clock):
    ana.post(link + "evening/", FRIDAYS)
    assert shown(bo, link, "America/New_York") == "Friday 19 March, 15:00 EDT"
    assert shown(bo, link, "Asia/Tokyo") == "Saturday 20 March, 04:00 JST"

    clock.move_to(utc("2027-03-29 12:00"))
    assert shown(bo, link, "Europe/Paris") == "Friday 2 April, 20:00 CEST"
    assert shown(bo, link, "America/New_York") == "Friday 2 April, 14:00 EDT"


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        ({"day": "2027-03-17"}, "has passed"),
        ({"day": "9999-12-31", "zone": "Pacific/Honolulu"}, "next two years"),
        ({"day": "2027-03-28", "at": "02:30"}, "clocks go forward"),
        ({"zone": "../etc"}, "Select a valid choice"),
    ],
)
def test_an_impossible_evening_is_refused_with_its_cause(ana, link, wrong, cause):
    assert cause in ana.send(link + "evening/", **FRIDAYS | wrong)
    assert not Evening.objects.exists()


def test_members_are_told_once_of_each_change_and_the_host_is_not(ana, bo, link, run_jobs):
    assert bo.post(link + "evening/", FRIDAYS).status_code == 403
    for _ in range(2):
        ana.post(link + "evening/", FRIDAYS)
        ana.post(link + "evening/", {"do": "skip", "week": "2027-03-26"})
    run_jobs()
    assert bo.notices == [
        "“Fridays” meets every week, starting on Friday 19 March, 19:00 UTC.",
        "“Fridays” will not meet on Friday 26 March, 19:00 UTC.",
    ]
    assert (ana.notices, Evening.objects.get().sequence) == ([], 1)

    ana.post(link + "evening/", {"do": "cancel"})
    run_jobs()
    assert bo.notices == ["“Fridays” no longer meets every week."]
    assert shown(bo, link) == ""


def test_one_week_is_skipped_moved_and_put_back(ana, link):
    ana.post(link + "evening/", FRIDAYS)
    ana.post(link + "evening/", {"do": "skip", "week": "2027-03-19"})
    assert shown(ana, link) == "Friday 26 March, 19:00 UTC"
    assert "19 March is skipped" in ana.page(link).says("main")

    ana.post(link + "evening/", {"do": "move", "week": "2027-03-26", "day": "2027-03-28", "at": "18:00"})
    assert shown(ana, link) == "Sunday 28 March, 16:00 UTC"
    weekly, moved = events(link)
    assert weekly["exdate"].dts[0].dt == utc("2027-03-19 19:00")
    assert (moved["recurrence-id"].dt, moved["uid"]) == (utc("2027-03-26 19:00"), weekly["uid"])

    ana.post(link + "evening/", {"do": "restore", "week": "2027-03-19"})
    assert shown(ana, link) == "Friday 19 March, 19:00 UTC"
    assert "changed meanwhile" in ana.send(link + "evening/", do="skip", week="2027-03-20")


def test_a_reply_is_for_one_evening_at_one_time(ana, bo, cy, link, clock):
    ana.post(link + "evening/", FRIDAYS)
    coming = {"answer": "yes", "starts": bo.page(link).all("[name=starts]")[0].value}
    assert "1 person is coming" in bo.send(link + "reply/", **coming)
    assert "Join the group first" in cy.send(link + "reply/", **coming)

    ana.post(link + "evening/", FRIDAYS | {"at": "21:00"})
    page = bo.send(link + "reply/", **coming)
    assert "changed meanwhile" in page
    assert "is coming" not in page


def test_the_calendar_entry_keeps_its_uid_and_counts_its_changes(ana, link):
    seen = []
    for path, fields in [
        ("evening/", FRIDAYS),
        ("evening/", FRIDAYS | {"at": "21:00"}),
        ("settings/", {"do": "rename", "name": "Ours"}),
        ("evening/", {"do": "cancel"}),
    ]:
        ana.post(link + path, fields)
        seen += events(link)

    assert len({event["uid"] for event in seen}) == 1
    assert [event["sequence"] for event in seen] == [0, 1, 2, 3]
    assert [event["status"] for event in seen] == ["CONFIRMED"] * 3 + ["CANCELLED"]
    assert seen[0]["rrule"]["freq"] == ["WEEKLY"]


def test_an_evening_after_one_that_took_place_is_a_new_entry(ana, link, clock):
    ana.post(link + "evening/", FRIDAYS | {"weekly": ""})
    first = events(link)[0]["uid"]
    clock.move_to(utc("2027-03-20 12:00"))
    ana.post(link + "evening/", FRIDAYS | {"weekly": "", "day": "2027-03-26"})
    assert events(link)[0]["uid"] != first


def test_the_calendar_entry_describes_its_zone_and_holds_the_name_as_text(ana, group, link):
    group.name = name = "A;b,c\\d\nEND:VEVENT\nATTENDEE:x"
    group.save()
    ana.post(link + "evening/", FRIDAYS)

    calendar = Calendar.from_ical(Client().get(link + "evening.ics").content)

    (event,), (zone,) = calendar.walk("VEVENT"), calendar.walk("VTIMEZONE")
    assert (event["summary"], "attendee" in event) == (name, False)
    assert event["dtstart"].params["tzid"] == zone["tzid"] == "Europe/Paris"
    described = zone.to_tz(lookup_tzid=False)
    assert datetime(2027, 4, 2, 20, tzinfo=described) == utc("2027-04-02 18:00")
    assert datetime(2027, 11, 5, 20, tzinfo=described) == utc("2027-11-05 19:00")


def test_members_are_told_that_the_room_is_open_until_it_closes(ana, bo, group, link, run_jobs):
    for _ in range(2):
        room = ana.post(link + "meet/", {})["location"]
        run_jobs()
    code, notice = room.split("/")[2], Notice.objects.get(user=bo.user)

    assert str(notice) == "The room of “Fridays” is open."
    assert code not in notice.url
    assert group.slug not in notice.url
    assert bo.page(notice.url).all(f"a[href='{room}']")
    assert Notice.objects.get(user=bo.user).read_at
    lifecycle.close(code)
    assert bo.notices == []


def test_news_is_read_by_opening_the_page_that_it_leads_to(ana, bo, link, played, run_jobs):
    ana.send(link + "evening/", do="plan", **FRIDAYS)
    run_jobs()
    recap = played(ana, bo).get_absolute_url()
    notices.tell(user=bo.user, kind=NoticeKind.GAME, message="Over.", about="room:1", url=recap)
    turn = notices.tell(user=bo.user, kind=NoticeKind.TURN, message="Your turn.", about="room:1", url="/r/ABCDE/")
    assert notices.unread_count(bo.user) == 2
    bo.page(link)
    assert notices.unread_count(bo.user) == 1
    bo.page(recap)
    assert list(Notice.objects.unread().filter(user=bo.user)) == [turn]
