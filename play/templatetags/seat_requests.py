from django import template

from play.rules.room import transfers

register = template.Library()
register.simple_tag(transfers.seat_named)
