"""The jobs that send a person's unread notices by mail and by push, several in one message.

A job reads what is due when it runs, so it leaves out whatever was read, withdrawn or turned off meanwhile.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import partial

from django.conf import settings
from django.db import transaction
from django.utils import timezone, translation
from django_tasks import task

from accounts import notice_mail
from accounts.models import Channel, Notice, NoticeKind, NoticePreferences, User
from accounts.push import sending, subscriptions
from jobs import queue, waiting

LIFETIME = timedelta(days=3)  # a notice that could not be sent for this long never is
# The least time between two messages to one person. What happens meanwhile goes in the second.
GAP = {Channel.MAIL: timedelta(minutes=5), Channel.PUSH: timedelta(seconds=30)}
# News of a game waits a little, since somebody who is at the table will have seen it by then.
GAME_KINDS = (NoticeKind.TURN, NoticeKind.GAME)
GAME_WAIT = {Channel.MAIL: timedelta(minutes=3), Channel.PUSH: timedelta(seconds=20)}

Sender = Callable[[NoticePreferences, list[Notice]], None]


def channels_for(preferences: NoticePreferences, kind: str) -> list[Channel]:
    """Return the channels, besides the site, by which this person wants this kind and can be reached."""
    user, channels = preferences.user, []
    if preferences.wants(kind, Channel.MAIL) and notice_mail.address_of(user):
        channels.append(Channel.MAIL)
    if settings.PARLOUR_PUSH and preferences.wants(kind, Channel.PUSH) and subscriptions.of_account(user).exists():
        channels.append(Channel.PUSH)
    return channels


def schedule(preferences: NoticePreferences, channel: Channel, kind: str = "") -> None:
    wait = GAME_WAIT[channel] if kind in GAME_KINDS else timedelta()
    at = earliest_time(preferences, channel, timezone.now() + wait)
    if channel == Channel.PUSH:
        queue.enqueue(send_push, at=at, user=preferences.user.pk)
    else:
        job_id = queue.enqueue(send_mail, at=at, user=preferences.user.pk)
        transaction.on_commit(partial(waiting.run_unless_worker, job_id), robust=True)


def earliest_time(preferences: NoticePreferences, channel: Channel, wanted: datetime) -> datetime:
    last = getattr(preferences, f"{channel}_sent_at")
    return preferences.after_quiet_hours(max(wanted, last + GAP[channel]) if last else wanted)


@task(queue_name=queue.MAIL)
def send_mail(*, user: int) -> None:
    deliver(user, Channel.MAIL, notice_mail.send)


@task(queue_name=queue.PUSH)
def send_push(*, user: int) -> None:
    if settings.PARLOUR_PUSH:
        deliver(user, Channel.PUSH, sending.send)


def deliver(user_id: int, channel: Channel, send: Sender) -> None:
    """Send what is due, or put it off. The time of sending is saved first, which keeps a second worker from it."""
    now, due, sent_at = timezone.now(), f"{channel}_due", f"{channel}_sent_at"
    with transaction.atomic():
        if not (user := User.objects.filter(pk=user_id, deleted_at=None).first()):
            return
        preferences, _created = NoticePreferences.objects.select_for_update().get_or_create(user=user)
        ids = list(user.notices.filter(**{due: True}).values_list("pk", flat=True))
        fresh = Notice.objects.unread().filter(pk__in=ids, created_at__gt=now - LIFETIME)
        notices = [notice for notice in fresh if preferences.wants(notice.kind, channel)]
        if notices and earliest_time(preferences, channel, now) > now:
            schedule(preferences, channel)
            return
        row = NoticePreferences.objects.filter(user=user)
        if notices:
            row.update(**{sent_at: now})
    if notices:
        try:
            with as_reader(preferences):
                send(preferences, notices)
        except Exception:
            row.update(**{sent_at: getattr(preferences, sent_at)})  # so that the next try need not wait
            raise
    Notice.objects.filter(pk__in=ids).update(**{due: False})


@contextmanager
def as_reader(preferences: NoticePreferences) -> Iterator[None]:
    """Activate a person's language and time zone."""
    language = preferences.user.language or settings.LANGUAGE_CODE
    with translation.override(language), timezone.override(preferences.time_zone):
        yield
