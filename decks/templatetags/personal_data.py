"""A template tag for the black cards that a user's data download leaves out."""

from django import template

from decks import personal_data

register = template.Library()
register.simple_tag(personal_data.black_cards_left_out, name="black_cards_left_out")
