"""Notifying a deck's authors. A notice never contains a card's text or a reporter's name."""

from typing import Any

from django.db.models import Q, QuerySet
from django.urls import reverse

from accounts.models import NoticeKind, User
from accounts.notices import tell
from decks.models import Deck


def authors_of(deck: Deck) -> QuerySet[User]:
    joined = deck.coauthors.filter(accepted_at__isnull=False).values("user")
    return User.objects.filter(Q(pk__in=joined) | Q(pk=deck.owner_id))


def notify_authors(
    deck: Deck, message: str, *, kind: NoticeKind = NoticeKind.DECISION, page: str = "decks:standing", **params: Any
) -> None:
    """Notify the owner and co-authors, with a link to the deck's `page`. `message` may use `%(title)s`."""
    url = reverse(page, args=[deck.slug])
    for user in authors_of(deck):
        tell(user=user, kind=kind, message=message, url=url, title=deck.title, **params)


def notify_coauthors(deck: Deck, message: str, url: str = "") -> None:
    """Notify the co-authors of something that the owner did. `message` may use `%(name)s` and `%(title)s`."""
    if deck.owner:
        for coauthor in deck.coauthors.filter(accepted_at__isnull=False).select_related("user"):
            tell(
                user=coauthor.user,
                kind=NoticeKind.DECK,
                message=message,
                url=url,
                name=deck.owner.username,
                title=deck.title,
            )
