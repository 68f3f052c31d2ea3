"""Template tags that list the visitor's open rooms, for pages of the apps that may not import this one."""

from datetime import datetime
from itertools import islice

from django import template
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.html import escape
from django.utils.safestring import SafeString
from django.utils.translation import gettext

from play.rooms import recent_seats, your_turn
from play.rules.room.state import Party

register = template.Library()


@register.simple_tag
def rooms_with_seat(request: HttpRequest) -> list[Party]:
    return list(islice(recent_seats.rooms_with_seat(request), 3))


@register.simple_tag
def rooms_by_turns(request: HttpRequest) -> list[your_turn.ListedRoom]:
    return your_turn.rooms(request)


@register.simple_tag
def other_turns(request: HttpRequest, code: str) -> list[your_turn.ListedRoom]:
    """The rooms besides this one that await the visitor, the most urgent first."""
    return [room for room in your_turn.rooms(request) if room.is_yours and room.code != code]


@register.simple_tag
def until(at: datetime) -> SafeString:
    time = render_to_string("parts/instant.html", {"at": at}).strip()
    return SafeString(escape(gettext("Until %(time)s")) % {"time": time})
