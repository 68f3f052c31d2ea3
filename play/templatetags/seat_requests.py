"""A template tag that finds the seat with a given name."""

from django import template

from play.rules.room import seat_transfers

register = template.Library()
register.simple_tag(seat_transfers.seat_named)
