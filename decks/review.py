"""A version's way into the library."""

from django.utils import timezone

from accounts.models import User
from decks import listing
from decks.models import Deck, Visibility


def reconsider(*, deck: Deck, by: User | None) -> None:
    """Call after a deck's newest version or its visibility changes. `by` is nobody for a starter deck."""
    version = deck.latest
    if version and deck.visibility == Visibility.PUBLIC and deck.approved != version and (by is None or by.moderates):
        version.approved_at = timezone.now()
        version.save(update_fields=["approved_at"])
        deck.approved = version
        deck.save(update_fields=["approved"])
        listing.refresh(deck)
