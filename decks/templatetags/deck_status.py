from django import template
from django.http import HttpRequest

from accounts.adult import sees_black
from decks import access
from decks.models import Deck
from decks.moderation.deck_status import DeckStatus

register = template.Library()


@register.simple_tag
def get_deck_status(request: HttpRequest, deck: Deck) -> DeckStatus | None:
    """Nothing for anyone but an author, whichever page asks."""
    return DeckStatus(deck, sees_black(request)) if access.is_author(request.user, deck) else None
