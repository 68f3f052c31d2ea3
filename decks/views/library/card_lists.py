"""What the pages that list cards have in common: a filter by tags, and the decks that a card can be added to."""

from collections.abc import Iterable
from typing import Any

from django.http import HttpRequest, QueryDict

from decks import pack
from decks.cards.tags import TagFilter
from decks.collaboration import copying
from decks.library import deck_cards
from decks.models.columns import kind_choices

MAX_CHOSEN_TAGS = 60
FIRST_TAGS = 12  # the others wait behind "More tags"


def chosen_tags(request: HttpRequest) -> TagFilter:
    return tags_in(request.GET)


def tags_in(query: QueryDict) -> TagFilter:
    return TagFilter.parse(term[: pack.MAX_TAG + 1] for term in query.getlist("tag")[:MAX_CHOSEN_TAGS])


def chips_context(counts: dict[str, int], chosen: TagFilter) -> dict[str, Any]:
    """The context of `tag_chips.html`."""
    chips = deck_cards.tag_chips(counts, chosen)
    first, rest = chips[:FIRST_TAGS], chips[FIRST_TAGS:]
    return {
        "chips": first + [chip for chip in rest if chip.chosen],
        "more_chips": [chip for chip in rest if not chip.chosen],
    }


def adding_targets(request: HttpRequest, kinds: Iterable[str]) -> list[dict[str, Any]]:
    """For each of these kinds of deck, the user's own. It is the `targets` of `add_forms.html`."""
    if not request.user.is_authenticated:
        return []
    return [
        {
            "kind": kind,
            "game": kind_choices()[kind],
            "decks": copying.target_decks(request.user, kind).values("slug", "title"),
        }
        for kind in sorted(set(kinds))
    ]
