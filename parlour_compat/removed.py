"""Released functions that Parlour itself has no use for."""

from collections.abc import Sequence

from decks import pack
from decks.core import working_copy
from decks.models import Deck


def set_aside(deck: Deck, coming: Sequence[pack.Card]) -> int:
    """The revision to pass to `replace_draft`, which itself keeps the wordings that `coming` overwrites."""
    with working_copy.locked(deck):
        return deck.revision
