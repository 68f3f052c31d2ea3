from django import template
from django.http import HttpRequest

from accounts.adult import sees_black
from decks import access
from decks.models import Deck
from decks.standing import Standing

register = template.Library()


@register.simple_tag
def standing_of(request: HttpRequest, deck: Deck) -> Standing | None:
    """Nothing for anyone but an author, whichever page asks."""
    return Standing(deck, sees_black(request)) if access.is_author(request.user, deck) else None
