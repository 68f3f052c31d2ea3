"""A page of decks with its tiles already rendered, which is plain data that all its readers can share."""

from typing import Any, NamedTuple

from django.template.loader import render_to_string
from django.utils.translation import get_language

from decks.caching.results import cached
from decks.library import browse


class Shelf(NamedTuple):
    html: str
    size: int
    tags: list[str]
    number: int
    more: bool
    other_languages: bool


def render_shelf(page: browse.TilePage) -> Shelf:
    html = render_to_string("decks/library/tiles.html", {"tiles": page.tiles})
    return Shelf(html, len(page.tiles), page.tags, page.number, page.more, page.other_languages)


@cached
def library_shelf(**options: Any) -> Shelf:
    """Takes the options of `browse.library_page`."""
    return render_shelf(browse.library_page(get_language(), **options))
