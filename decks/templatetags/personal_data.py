from django import template

from decks import personal

register = template.Library()
register.simple_tag(personal.black_cards_left_out, name="black_cards_left_out")
