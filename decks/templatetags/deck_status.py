"""A template tag for a deck's moderation status."""

from django import template
from django.http import HttpRequest

from accounts.adult import sees_black
from decks import access
from decks.models import Deck
from decks.moderation.deck_status import DeckStatus

register = template.Library()


@register.simple_tag
def get_deck_status(request: HttpRequest, deck: Deck) -> DeckStatus | None:
    """The deck's moderation status for its authors, and None for anyone else, so that no page can leak it."""
    return DeckStatus(deck, sees_black(request)) if access.is_author(request.user, deck) else None
