"""Notices to a deck's authors. None holds a card's text or a reporter's name."""

from django.db.models import Q
from django.urls import reverse

from accounts.models import User
from accounts.notices import notify
from decks.models import Deck


def notify_authors(deck: Deck, message: str, *, page: str = "decks:standing", **params: str | int) -> None:
    """`message` may name `%(title)s`. The rest is on the deck's `page`, to which the notice leads."""
    writes = Q(pk__in=deck.coauthors.filter(accepted_at__isnull=False).values("user")) | Q(pk=deck.owner_id)
    url = reverse(page, args=[deck.slug])
    for user in User.objects.filter(writes):
        notify(user=user, message=message, url=url, title=deck.title, **params)


def notify_coauthors(deck: Deck, message: str, url: str = "") -> None:
    """Tell them what the owner did. `message` may name `%(name)s` and `%(title)s`."""
    if deck.owner:
        for place in deck.coauthors.filter(accepted_at__isnull=False).select_related("user"):
            notify(user=place.user, message=message, url=url, name=deck.owner.username, title=deck.title)
