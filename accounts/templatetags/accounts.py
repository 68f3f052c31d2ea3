from django import template

from accounts import adult

register = template.Library()
register.simple_tag(adult.offered, name="black_cards_offered")
register.simple_tag(adult.sees_black, name="sees_black")
