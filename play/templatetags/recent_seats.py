"""A template tag that lists the visitor's open rooms, for pages of the apps that may not import this one."""

from itertools import islice

from django import template
from django.http import HttpRequest

from play.rooms import recent_seats
from play.rules.room.state import Party

register = template.Library()


@register.simple_tag
def rooms_with_seat(request: HttpRequest) -> list[Party]:
    return list(islice(recent_seats.rooms_with_seat(request), 3))
