"""The profile page's form for picking a character."""

from typing import Any

from django import template
from django.http import HttpRequest
from django.utils.translation import gettext

from play import devices
from play.results import favourite_characters
from play.rules.characters import CHARACTERS

register = template.Library()


@register.inclusion_tag("play/results/character_form.html")
def character_form(request: HttpRequest) -> dict[str, Any]:
    return {
        "characters": [(key, gettext(name)) for key, name in CHARACTERS.items()],
        "own": favourite_characters.favourite_of(devices.identify(request)),
    }
