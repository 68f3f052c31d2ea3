"""Notifying a deck's authors. A notice never contains a card's text or a reporter's name."""

from django.db.models import Q
from django.urls import reverse

from accounts.models import User
from accounts.notices import notify
from decks.models import Deck


def notify_authors(deck: Deck, message: str, *, page: str = "decks:standing", **params: str | int) -> None:
    """Notify the owner and co-authors, with a link to the deck's `page`. `message` may use `%(title)s`."""
    is_author = Q(pk__in=deck.coauthors.filter(accepted_at__isnull=False).values("user")) | Q(pk=deck.owner_id)
    url = reverse(page, args=[deck.slug])
    for user in User.objects.filter(is_author):
        notify(user=user, message=message, url=url, title=deck.title, **params)


def notify_coauthors(deck: Deck, message: str, url: str = "") -> None:
    """Notify the co-authors of something that the owner did. `message` may use `%(name)s` and `%(title)s`."""
    if deck.owner:
        for coauthor in deck.coauthors.filter(accepted_at__isnull=False).select_related("user"):
            notify(user=coauthor.user, message=message, url=url, name=deck.owner.username, title=deck.title)
