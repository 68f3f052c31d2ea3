"""The feed of what became of listed decks."""

from decks.models import Deck


def record(deck: Deck) -> None:
    """Note that the deck may have entered, changed in or left the library."""
