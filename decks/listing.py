"""Keeping the library in step with its decks."""

from decks import changes
from decks.models import Deck


def refresh(deck: Deck) -> None:
    """Call, in the same transaction, after anything that may change whether or how the library shows this deck."""
    changes.record(deck)
