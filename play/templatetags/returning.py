"""The way back to a game, for pages of the apps that may not import this one."""

from itertools import islice

from django import template
from django.http import HttpRequest

from play import returning
from play.rules.room.state import Party

register = template.Library()


@register.simple_tag
def seated_in(request: HttpRequest) -> list[Party]:
    return list(islice(returning.parties(request), 3))
