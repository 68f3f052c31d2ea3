"""Who is told of a decision. No notice holds a card's text or a reporter's name."""

from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_noop

from accounts.models import Notice, User
from accounts.notices import notify
from decks import access
from decks.models import Deck

WAITING = gettext_noop("Something is waiting for a moderator.")
BLACKENED = gettext_noop("A moderator has marked a card in “%(title)s” as black, for adults only.")


def tell_authors(deck: Deck, message: str, *, page: str = "decks:standing", **params: str | int) -> None:
    """`message` may name `%(title)s`. The rest is on the deck's `page`, to which the notice leads."""
    writes = Q(pk__in=deck.coauthors.filter(accepted_at__isnull=False).values("user")) | Q(pk=deck.owner_id)
    url = reverse(page, args=[deck.slug])
    for user in User.objects.filter(writes):
        notify(user=user, message=message, url=url, title=deck.title, **params)


def call_moderators() -> None:
    """One notice stands for all that arrives until it is read, so that a busy day sends one mail."""
    unread = Notice.objects.filter(message=WAITING, read_at=None).values("user")
    for user in access.moderators().exclude(pk__in=unread):
        notify(user=user, message=WAITING, url=reverse("decks:queue"))


def stand_down(moderator: User) -> None:
    """Their queue is empty. Left unread, the notice would be untrue, and would hold back the next one."""
    if (unread := moderator.notices.filter(message=WAITING, read_at=None)).exists():
        unread.update(read_at=timezone.now())
