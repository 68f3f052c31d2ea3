"""Notices to moderators about their queue, and to authors about rulings."""

from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_noop

from accounts.models import Notice, User
from accounts.notices import notify
from decks.moderation import permissions

QUEUE_MESSAGE = gettext_noop("Something is waiting for a moderator.")
MARKED_BLACK_MESSAGE = gettext_noop("A moderator has marked a card in “%(title)s” as black, for adults only.")


def notify_moderators() -> None:
    """One notice stands for all that arrives until it is read, so that a busy day sends one mail."""
    unread = Notice.objects.filter(message=QUEUE_MESSAGE, read_at=None).values("user")
    for user in permissions.moderators().exclude(pk__in=unread):
        notify(user=user, message=QUEUE_MESSAGE, url=reverse("decks:queue"))


def clear_queue_notice(moderator: User) -> None:
    """Their queue is empty. Left unread, the notice would be untrue, and would hold back the next one."""
    if (unread := moderator.notices.filter(message=QUEUE_MESSAGE, read_at=None)).exists():
        unread.update(read_at=timezone.now())
