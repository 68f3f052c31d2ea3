"""Notices to moderators about their queue, and to authors about rulings."""

from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_noop

from accounts.models import Notice, NoticeKind, User
from accounts.notices import tell
from decks.moderation import permissions

QUEUE_MESSAGE = gettext_noop("Something is waiting for a moderator.")
MARKED_BLACK_MESSAGE = gettext_noop("A moderator has marked a card in “%(title)s” as black, for adults only.")


def notify_moderators() -> None:
    """Notify each moderator who has no unread queue notice, so that a busy day sends one email."""
    unread = Notice.objects.filter(message=QUEUE_MESSAGE, read_at=None).values("user")
    for user in permissions.moderators().exclude(pk__in=unread):
        tell(user=user, kind=NoticeKind.QUEUE, message=QUEUE_MESSAGE, url=reverse("decks:queue"))


def clear_queue_notice(moderator: User) -> None:
    """Mark the queue notice as read, for an empty queue. Left unread, it would be untrue and suppress the next one."""
    if (unread := moderator.notices.filter(message=QUEUE_MESSAGE, read_at=None)).exists():
        unread.update(read_at=timezone.now())
