"""Telling a copy's authors that its source has changed."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import F, Q
from django.urls import reverse
from django.utils.translation import gettext_noop
from django_tasks import task

from accounts import adult as adults
from accounts import notices
from accounts.models import NoticeKind, User
from decks import access
from decks.core import notifications
from decks.core.source_changes import Comparison
from decks.models import Deck, Visibility
from decks.models.following import Following
from jobs import queue


@contextmanager
def locked_record(deck: Deck) -> Iterator[Following]:
    """Open a transaction, and yield the deck's record, locked. It is saved afterwards."""
    with transaction.atomic():
        record, _created = Following.objects.select_for_update().get_or_create(deck=deck)
        yield record
        record.save()


def has_news(user: User) -> Q:
    """Match the decks whose source has changes that wait, without comparing any cards."""
    sources = access.playable_decks(user)
    # A fork with no record has never been compared, so any later version counts.
    newer = Q(forked_from__deck__approved__gt=F("forked_from")) | Q(
        forked_from__deck__visibility=Visibility.LINK, forked_from__deck__latest__gt=F("forked_from")
    )
    waiting = Q(following__has_news=True)
    return waiting & Q(forked_from=None) & ~Q(source_url="") | Q(forked_from__deck__in=sources) & (
        waiting | Q(following=None) & newer
    )


def refresh(deck: Deck, *, tell: bool = False) -> None:
    """Record whether changes wait. With `tell`, notify the authors who can see them, unless some waited already."""
    views = {
        user: Comparison(deck, user, adult=adults.account_sees_black(user)) for user in notifications.authors_of(deck)
    }
    concerned = [user for user, view in views.items() if view.changes]
    agreed = [view for view in views.values() if view.agreed]
    with locked_record(deck) as record:
        if tell and not record.has_news:
            message = gettext_noop("The source of “%(title)s” has a new version. Choose which changes to take.")
            for user in concerned:
                notices.tell(
                    user=user,
                    kind=NoticeKind.DECK,
                    message=message,
                    url=reverse("decks:source", args=[deck.slug]),
                    title=deck.title,
                )
        record.has_news = bool(concerned)
        for view in agreed:
            record.base |= view.agreed
            record.answered_number = max(record.answered_number, view.version_number)


def source_changed(deck: Deck) -> None:
    """Have the deck's forks compared with it. Call it when the version shown may have changed."""
    if Deck.objects.filter(forked_from__deck=deck).exists():
        queue.enqueue(tell_forks, deck=deck.pk)


@task()
def tell_forks(*, deck: int) -> None:
    for fork in Deck.objects.filter(access.ACTIVE, forked_from__deck=deck):
        refresh(fork, tell=True)
