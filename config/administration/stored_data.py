"""An account of what this server stores about people, and for how long, to start a privacy page from.

Every period is the constant that the code goes by, and whatever the settings turn off is left out.
"""

import re
from datetime import timedelta

from django.conf import settings
from django.template.loader import render_to_string
from django.utils.translation import ngettext

from accounts import notices
from accounts.branding import reading
from accounts.push import subscriptions
from config.backups import automatic
from decks.api import idempotency
from decks.drafts import authoring
from decks.moderation import personal_data as moderation
from decks.transfer import uploads
from jobs import queue
from play import devices
from play.results import card_sets, seats
from play.rooms import cleanup, recent_seats
from play.social import invitations
from webhooks import subscriptions as webhooks


def periods() -> dict[str, timedelta]:
    return {
        "session": timedelta(seconds=settings.SESSION_COOKIE_AGE),
        "read_notices": notices.KEPT_ONCE_READ,
        "unsent_mail": queue.KEPT_ONCE_FAILED,
        "api_replies": idempotency.RETENTION,
        "bin": authoring.BIN_RETENTION,
        "uploads": uploads.RETENTION,
        "idle_room": cleanup.IDLE_TIMEOUT,
        "guests": seats.GUEST_RETENTION,
        "own_cards": card_sets.RETENTION,
        "group_invitations": invitations.GROUP_INVITE_LIFETIME,
        "webhook_log": webhooks.LOG_KEPT,
        "reported_chat": moderation.CHAT_RETENTION,
        "upgrade_backup": automatic.UPGRADE_BACKUP_KEPT,
        "device_cookie": timedelta(seconds=devices.COOKIE_MAX_AGE_SECONDS),
        "seats_cookie": timedelta(seconds=recent_seats.COOKIE_MAX_AGE_SECONDS),
        "push_cookie": timedelta(seconds=subscriptions.COOKIE_SECONDS),
    }


def in_words(period: timedelta) -> str:
    if period % timedelta(days=1):
        hours = -(-period // timedelta(hours=1))
        return ngettext("%(count)d hour", "%(count)d hours", hours) % {"count": hours}
    return ngettext("%(count)d day", "%(count)d days", period.days) % {"count": period.days}


def as_markdown() -> str:
    context = {name: in_words(period) for name, period in periods().items()} | {
        "branding": reading.current(),
        "mail": settings.PARLOUR_MAIL,
        "push": settings.PARLOUR_PUSH,
        "webhook_hosts": ", ".join(settings.PARLOUR_WEBHOOK_HOSTS),
        "adult": settings.PARLOUR_ADULT,
        "provider": settings.PARLOUR_OIDC_URL and settings.PARLOUR_OIDC_NAME,
        "members_only": settings.PARLOUR_MEMBERS_ONLY,
        "full_log": settings.FULL_LOG or settings.DEBUG,
        "nightly_backups": settings.PARLOUR_BACKUPS and settings.PARLOUR_BACKUPS_KEPT,
        "sqlite": settings.ON_SQLITE,
    }
    # What is left out leaves an empty line, which would break its list in two.
    text = re.sub(r"\n+", "\n", render_to_string("administration/stored_data.txt", context))
    return re.sub(r"\n(## .*)\n", r"\n\n\1\n\n", text).strip()


def shares_a_heading(text: str, account: str) -> bool:
    """Whether the text has the account already, perhaps edited."""
    return any(heading in text.splitlines() for heading in re.findall("^## .*", account, re.MULTILINE))
