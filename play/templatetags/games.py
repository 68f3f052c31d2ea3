"""Finds the templates that each game has beside its `view.html`."""

from django import template

from play.rules.games import GAMES

register = template.Library()


@register.filter
def game_template(kind: str, name: str) -> str:
    """The path of a game's template or partial, for `{% include %}`. The folder is named after the game's package."""
    return f"{GAMES[kind].__name__.replace('.', '/')}/{name}"
