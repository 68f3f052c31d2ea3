"""Telling an account something, and withdrawing it. `accounts.delivery` sends it on by mail and push."""

from datetime import datetime, timedelta

from django.core.mail import EmailMessage
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from accounts import delivery, notice_mail
from accounts.models import Channel, Notice, NoticeKind, NoticePreferences, User
from accounts.models.notice import stored
from accounts.storage_faults import skipped_if_disk_is_full

KEPT_ONCE_READ = timedelta(days=180)


def tell(
    *,
    user: User,
    kind: NoticeKind,
    message: str,
    url: str = "",
    about: str = "",
    expires_at: datetime | None = None,
    **params: str | int | datetime,
) -> Notice:
    """Create a notice, to be shown, mailed and pushed as the user wants for its kind.

    Mark `message` with `gettext_noop`, and put no card, answer or secret in it: the page at `url` shows those.
    A user has one notice of a kind `about` a thing. A different one replaces it, and the same one changes nothing.
    """
    values = {name: stored(value) for name, value in params.items()}
    notice = Notice(user=user, kind=kind, about=about, message=message, params=values, url=url, expires_at=expires_at)
    with transaction.atomic():
        if about and (earlier := user.notices.filter(kind=kind, about=about).first()):
            if (earlier.message, earlier.params, earlier.url, earlier.expires_at) == (message, values, url, expires_at):
                return earlier
            withdraw(about=about, user=user, kind=kind)
        return save_and_schedule(notice)


def notify(*, user: User, message: str, url: str = "", **params: str | int) -> Notice:
    """Create a notice of the kind "Your account". Unlike `tell`, it takes a parameter of any name."""
    return save_and_schedule(Notice(user=user, message=message, params=params, url=url))


@transaction.atomic
def save_and_schedule(notice: Notice) -> Notice:
    preferences = NoticePreferences.of(notice.user)
    channels = delivery.channels_for(preferences, notice.kind)
    notice.listed = preferences.wants(notice.kind, Channel.SITE)
    notice.mail_due, notice.push_due = Channel.MAIL in channels, Channel.PUSH in channels
    notice.save()
    for channel in channels:
        delivery.schedule(preferences, channel, notice.kind)
    return notice


def withdraw(*, about: str, user: User | None = None, kind: NoticeKind | None = None) -> None:
    """Delete the notices about a thing, or only one user's or one kind's. Those not yet sent never will be."""
    found = Notice.objects.filter(about=about).exclude(about="")
    found.filter(Q(user=user) if user else Q(), Q(kind=kind) if kind else Q()).delete()


def mark_read(*, user: User, about: str, but: NoticeKind | None = None) -> None:
    """Mark a user's notices about a thing as read, but for one kind, because they are looking at it."""
    if (unread := user.notices.filter(about=about, read_at=None).exclude(kind=but or "")).exists():
        with skipped_if_disk_is_full():
            unread.update(read_at=timezone.now())


def as_mail(notice: Notice, address: str) -> EmailMessage:
    preferences = NoticePreferences.of(notice.user)
    with delivery.as_reader(preferences):
        return notice_mail.compose(preferences, [notice], address)


def unread_count(user: User) -> int:
    """Count the unread notices, but for turns, which the menu counts by themselves."""
    return Notice.objects.unread().filter(user=user, listed=True).exclude(kind=NoticeKind.TURN).count()


def delete_old() -> None:
    now = timezone.now()
    never_shown = Q(listed=False, created_at__lt=now - delivery.LIFETIME)
    for old in (Q(read_at__lt=now - KEPT_ONCE_READ), Q(expires_at__lt=now), never_shown):
        Notice.objects.filter(old).delete()
