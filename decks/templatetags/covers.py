"""Template tags that show a deck's cover. The page must link `css/covers.css`."""

from django import template
from django.templatetags.static import static
from django.utils.html import format_html
from django.utils.safestring import SafeString

from decks.covers import Cover
from decks.library.deck_covers import cover_of
from decks.models import Deck
from decks.models.columns import Details

register = template.Library()

LONG_TITLE = 32


@register.simple_tag
def cover(deck: Deck, details: Details, facts: str = "") -> SafeString:
    """The cover with its title and a line of facts. `details` is the version shown, or the deck for its authors.

    It is a `<span>`, so a link or a label may hold it.
    """
    look = cover_of(deck, details)
    return format_html(
        '<span class="cover {}">{}<b class="{}" lang="{}" dir="auto">{}</b> <small>{}</small></span>',
        cover_classes(look),
        emblem(look.emblem),
        title_class(details.title),
        details.language,
        details.title,
        facts,
    )


@register.simple_tag
def mini_cover(deck: Deck, details: Details) -> SafeString:
    """The cover with no text, for a row of a list."""
    look = cover_of(deck, details)
    return format_html('<span class="cover mini {}">{}</span>', cover_classes(look), emblem(look.emblem))


@register.simple_tag
def emblem(name: str) -> SafeString:
    return format_html('<img src="{}" alt="" width="68" height="68">', static(f"img/emblems/{name}.svg"))


@register.filter
def title_class(title: str) -> str:
    return "long" if len(title) > LONG_TITLE else ""


@register.filter
def cover_classes(look: Cover) -> str:
    return f"colour-{look.colour} pattern-{look.pattern}"
