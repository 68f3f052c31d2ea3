"""Template filters for card text, author names and languages."""

import re
from collections.abc import Iterable

from django import template
from django.utils.html import format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import pgettext

from decks.models.columns import language_name

register = template.Library()

PUNCTUATION_SPACE = re.compile(r" (?=[?!:;»])|(?<=«) ")


@register.filter
def nonbreaking_punctuation(text: str) -> str:
    """Makes the spaces that French puts before ? and inside « » non-breaking. Packs store only plain spaces."""
    return PUNCTUATION_SPACE.sub("\N{NO-BREAK SPACE}", text)


@register.filter
def join_names(names: Iterable[str]) -> SafeString:
    return format_html_join(pgettext("between names in a list", ", "), "<bdi>{}</bdi>", ((name,) for name in names))


@register.filter
def language_label(code: str) -> str:
    return language_name(code)
