"""Telling somebody something: on the site and by mail, as and when they choose."""

import re
from datetime import UTC, datetime, time, timedelta

import pytest
from allauth.account.models import EmailAddress
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts import delivery, mail, notices
from accounts.models import Notice, NoticeKind, NoticePreferences, User
from decks.caching import stamp
from decks.moderation import decisions, reporting

CHOICES = "/accounts/notifications/"


@pytest.fixture
def reader(owner, settings, clock):
    settings.PARLOUR_MAIL = True
    EmailAddress.objects.create(user=owner, email="owner@mail.example", primary=True, verified=True)
    return owner


@pytest.fixture
def mine(reader, browser_of):
    return browser_of(reader)


def tell(user, message="Hello.", kind=NoticeKind.GROUP, **more):
    user.refresh_from_db()
    return notices.tell(user=user, kind=kind, message=message, **more)


def choose(client, *, untick=(), **fields):
    """Saves the page as it stands, but for these changes."""
    form = client.get(CHOICES).context["form"]
    ticked = {field.name: "on" for field in form if field.value() is True and not field.name.endswith(untick)}
    return client.post(CHOICES, ticked | fields)


def test_a_notice_about_a_thing_is_told_once_replaced_by_the_next_and_withdrawn(owner, stranger):
    first = tell(owner, "At six.", about="evening:1")
    assert tell(owner, "At six.", about="evening:1") == first
    tell(owner, "At seven.", about="evening:1")
    tell(stranger, "At seven.", about="evening:1")
    tell(owner, "Another.")
    assert [str(notice) for notice in owner.notices.all()] == ["Another.", "At seven."]
    notices.withdraw(about="evening:1", kind=NoticeKind.TURN)
    notices.withdraw(about="")
    notices.withdraw(about="evening:1", user=owner)
    assert (owner.notices.count(), stranger.notices.count()) == (1, 1)
    notices.withdraw(about="evening:1")
    assert str(Notice.objects.get()) == "Another."


def test_notify_takes_parameters_of_any_name_and_mails_at_once(reader, run_jobs, mailoutbox):
    notices.notify(user=reader, message="%(kind)s %(about)s", kind="Odd", about="names")
    run_jobs()
    assert mailoutbox[0].subject == "[Parlour] Odd names"


def test_notices_leave_pages_cached_and_the_menus_count_is_never_stale(mine, reader):
    def visit():
        with CaptureQueriesContext(connection) as queries:
            count = re.search(r"(\d+) notice", mine.get("/decks/").text)
        return count and count[1], any("decks_deck" in query["sql"] for query in queries)

    assert visit() == (None, True)
    before = stamp.read()
    tell(reader, about="evening:1")
    assert [visit()[0], visit()] == ["1", ("1", False)]
    notices.mark_read(user=reader, about="evening:1")
    tell(reader, kind=NoticeKind.TURN)
    assert (visit(), stamp.read()) == ((None, False), before)


def test_an_upgrade_takes_the_write_stamps_triggers_off_notices(db):
    with connection.cursor() as cursor:
        for statement in stamp.trigger_statements(connection.vendor, "accounts_notice"):
            cursor.execute(statement)
    stamp.install_triggers(using="default")
    assert "accounts_notice" not in stamp.watched_tables(connection)


def test_a_subject_keeps_the_deadline_after_the_longest_name_of_a_group(reader, after, mailoutbox):
    text = f"It is your turn in “By the Numbers” ({'W' * 60}), until Wednesday 29 September, 06:22 CEST."
    tell(reader, text, NoticeKind.TURN)
    after(minutes=4)
    assert mailoutbox[0].subject.endswith(text)


def test_several_events_make_one_mail_without_what_was_read_withdrawn_or_has_expired(reader, after, mailoutbox):
    for name in ("one", "two", "read", "withdrawn", "expired"):
        ends = timezone.now() + timedelta(minutes=2 if name == "expired" else 60)
        tell(reader, f"Game {name}.", NoticeKind.TURN, about=name, url=f"/r/{name}/", expires_at=ends)
    after(minutes=1)
    notices.mark_read(user=reader, about="read")
    notices.withdraw(about="withdrawn")
    after(minutes=2)
    [message] = mailoutbox
    assert message.subject == "[Parlour] Game two. (and 1 more)"
    assert re.findall(r"/r/(\w+)/", message.body) == ["two", "one"]


def test_what_follows_a_mail_closely_waits_and_comes_together(reader, after, mailoutbox):
    for number in range(24):
        tell(reader, f"Event {number}.")
        after(seconds=1)
    assert len(mailoutbox) == 1
    after(minutes=5)
    assert (len(mailoutbox), mailoutbox[1].body.count("Event"), "3 more" in mailoutbox[1].body) == (2, 20, True)


def test_a_job_that_runs_again_sends_no_more(reader, after, mailoutbox, monkeypatch):
    def send_while_another_worker_tries(message):
        message.send()
        if len(mailoutbox) == 1:
            delivery.send_mail.call(user=reader.pk)

    monkeypatch.setattr(mail, "send_now", send_while_another_worker_tries)
    tell(reader)
    after()
    delivery.send_mail.call(user=reader.pk)
    after(hours=1)
    assert len(mailoutbox) == 1


def test_a_mail_that_fails_is_tried_again_with_what_is_still_true_and_the_same_id(reader, after, monkeypatch):
    tried = []

    def fail(message):
        tried.append(message)
        raise OSError

    monkeypatch.setattr(mail, "send_now", fail)
    tell(reader, "Kept.")
    tell(reader, "Stale.", about="stale")
    for _ in range(3):
        with pytest.raises(OSError):  # noqa: PT011
            after(seconds=30)
        notices.withdraw(about="stale")
    ids = [message.extra_headers["Message-ID"] for message in tried]
    assert (["Stale" in message.body for message in tried], ids[0] != ids[1] == ids[2]) == ([True, False, False], True)


def test_a_mail_is_in_the_readers_language_and_zone_and_links_to_where_they_came(mine, reader, after, mailoutbox):
    mine.cookies["parlour_zone"] = "Asia/Tokyo"
    mine.get("/decks/", headers={"Host": "localhost:8123"})
    User.objects.update(language="fr")
    tell(reader, "You no longer moderate this server.")
    tell(reader, "At %(time)s.", url="/g/", time=timezone.now())
    after()
    assert "vendredi 15 janvier, 21:00 JST.\nhttp://localhost:8123/g/" in mailoutbox[0].body
    assert "You no longer" not in mailoutbox[0].body


def test_a_moderators_reason_is_on_the_site_and_in_no_mail(reader, moderator, stranger, after, mailoutbox):
    case = reporting.Case.objects.create(person=reader, subject="owner")
    decisions.suspend(case=case, by=moderator, reason="For the card about zounderkites.")
    after()
    assert "zounderkites" in str(reader.notices.get())
    assert "suspended" in mailoutbox[0].body
    assert "zounderkites" not in mailoutbox[0].subject + mailoutbox[0].body


@pytest.mark.parametrize(
    ("zone", "hours", "now", "expected"),
    [
        ("Asia/Tokyo", ("22:00", "08:00"), "2027-01-15 12:59", "2027-01-15 12:59"),
        ("Asia/Tokyo", ("22:00", "08:00"), "2027-01-15 13:00", "2027-01-15 23:00"),
        ("Asia/Tokyo", ("22:00", "08:00"), "2027-01-15 22:59:30", "2027-01-15 23:00"),
        ("America/New_York", ("09:00", "17:30"), "2027-01-15 15:00", "2027-01-15 22:30"),
        ("Europe/Paris", ("22:00", "08:00"), "2027-03-27 22:00", "2027-03-28 06:00"),  # a short night
        ("Europe/Paris", ("22:00", "08:00"), "2027-10-30 21:00", "2027-10-31 07:00"),  # a long one
        ("Europe/Paris", ("22:00", "02:30"), "2027-03-27 22:00", "2027-03-28 01:00"),  # 02:30 is skipped
        ("Europe/Paris", ("22:00", "02:30"), "2027-10-31 01:10", "2027-10-31 01:30"),  # the second 02:10
    ],
)
def test_quiet_hours_end_by_the_readers_own_clock(zone, hours, now, expected):
    start, end = map(time.fromisoformat, hours)
    now, expected = (datetime.fromisoformat(each).replace(tzinfo=UTC) for each in (now, expected))
    assert NoticePreferences(time_zone=zone, quiet_from=start, quiet_until=end).after_quiet_hours(now) == expected


def test_quiet_hours_hold_mail_until_they_end_or_are_turned_off(mine, reader, after, mailoutbox):
    mine.cookies["parlour_zone"] = "Pacific/Auckland"  # where it is 01:00
    tell(reader, "Before the hours were set.")
    choose(mine, quiet="on", quiet_from="22:00", quiet_until="08:00")
    after(hours=6, minutes=59)
    tell(reader, "During them.")
    assert mailoutbox == []
    after(minutes=1)
    assert ["Before" in message.body and "During" in message.body for message in mailoutbox] == [True]
    after(hours=15)
    tell(reader)
    after(minutes=10)
    assert len(mailoutbox) == 1
    choose(mine, untick="quiet")
    after()
    assert len(mailoutbox) == 2


@pytest.mark.parametrize(("until", "error"), [("22:00", "another time"), ("", "need a start"), ("25:00", "valid time")])
def test_bad_quiet_hours_are_refused_and_the_ticks_are_kept(mine, until, error):
    page = choose(mine, untick="turn_mail", quiet="on", quiet_from="22:00", quiet_until=until)
    assert (error in page.text, page.context["form"]["turn_mail"].value()) == (True, False)
    assert NoticePreferences.objects.get().muted == {}


def test_each_kind_goes_only_where_it_is_wanted(mine, reader, after, mailoutbox):
    choose(mine, untick=("group_mail", "deck_site", "account_site"))
    for kind in (NoticeKind.GROUP, NoticeKind.DECK, NoticeKind.ACCOUNT):
        tell(reader, f"Of-{kind}.", kind)
    after()
    assert notices.unread_count(reader) == 2
    assert re.findall(r"Of-(\w+)", mailoutbox[0].body) == ["account", "deck"]
    assert re.findall(r"Of-(\w+)", mine.get("/accounts/notices/").text) == ["account", "group"]
    after(days=4)
    notices.delete_old()
    assert reader.notices.count() == 2


def test_having_turned_mail_off_carries_over_and_one_tick_turns_on_one_kind(mine, reader, after, mailoutbox):
    User.objects.update(mail_notices=False)
    choose(mine)
    tell(reader, "Unwanted.")
    after()
    assert (reader.mail_notices, mailoutbox) == (False, [])
    choose(mine, invitation_mail="on")
    tell(reader, "Unwanted.")
    tell(reader, "Wanted.", NoticeKind.INVITATION)
    after()
    assert [message.subject for message in mailoutbox] == ["[Parlour] Wanted."]


def test_an_unsubscribe_link_asks_first_and_can_stop_one_kind_or_all(reader, after, mailoutbox):
    tell(reader)
    after()
    link, visitor = mailoutbox[0].body.split()[-1], Client(enforce_csrf_checks=True)
    assert "Stop only “Your groups”" in visitor.get(link).text
    assert NoticePreferences.objects.get().muted == {}
    tell(reader, "Was waiting.")
    assert "are stopped" in visitor.post(link, {"only": "group"}).text
    tell(reader, "Still wanted.", NoticeKind.DECK)
    after(minutes=5)
    assert (mailoutbox[1].subject, User.objects.get().mail_notices) == ("[Parlour] Still wanted.", True)
    for _ in range(2):
        assert visitor.post(link).status_code == 200
    assert not User.objects.get().mail_notices


def test_an_unsubscribe_link_works_for_no_other_account(reader, stranger, after, mailoutbox, client):
    link = notices.as_mail(tell(reader), "owner@mail.example").extra_headers["List-Unsubscribe"].strip("<>")
    page = client.post(link.replace(f"/{reader.pk}.", f"/{stranger.pk}."))
    assert (page.status_code, "no longer works" in page.text) == (404, True)
    assert not User.objects.filter(mail_notices=False).exists()
