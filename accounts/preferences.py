"""Changing a person's preferences for notices."""

from datetime import time

from django.db import transaction
from django.http import HttpRequest

from accounts import delivery, site_urls
from accounts.models import Channel, NoticeKind, NoticePreferences, User


@transaction.atomic
def save(*, user: User, muted: dict[Channel, list[str]], quiet_hours: tuple[time, time] | None) -> None:
    """Set the kinds that are off for each channel given, and the quiet hours. What is waiting follows the new hours."""
    preferences, _created = NoticePreferences.objects.select_for_update().get_or_create(user=user)
    preferences.muted |= muted
    preferences.quiet_from, preferences.quiet_until = quiet_hours or (None, None)
    preferences.save()
    for channel in (Channel.MAIL, Channel.PUSH):
        if user.notices.filter(**{f"{channel}_due": True}).exists():
            delivery.schedule(preferences, channel)


def set_mail(*, user: User, on: bool) -> None:
    """Turn all mail of notices on or off. The choices by kind are kept."""
    if user.mail_notices != on:
        user.mail_notices = on
        user.save(update_fields=["mail_notices"])


@transaction.atomic
def stop_mail_of_kind(*, user: User, kind: NoticeKind) -> None:
    preferences, _created = NoticePreferences.objects.select_for_update().get_or_create(user=user)
    preferences.muted[Channel.MAIL] = sorted({*preferences.muted.get(Channel.MAIL, ()), kind})
    preferences.save(update_fields=["muted"])


def remember_browser(request: HttpRequest, user: User, *, time_zone: str = "") -> None:
    """Keep the address that this browser uses, and its time zone, for messages that are written without a request."""
    found = {"site_url": site_urls.public_root(request)}
    if time_zone:
        found["time_zone"] = time_zone
    NoticePreferences.objects.update_or_create(user=user, defaults=found)
