"""Template filters that look up a game's title and templates by its kind of deck."""

from django import template
from django.utils.translation import gettext

from decks.kinds import DECK_KINDS
from play.rules.games import GAMES

register = template.Library()


@register.filter
def game_title(kind: str) -> str:
    return gettext(DECK_KINDS[kind].title)


@register.filter
def game_template(kind: str, name: str) -> str:
    """The path of a game's template or partial, for `{% include %}`. The folder is named after the game's package."""
    return f"{GAMES[kind].__name__.replace('.', '/')}/{name}"
