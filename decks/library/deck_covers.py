"""Which cover a deck is shown with."""

from decks.covers import Cover
from decks.models import Deck
from decks.models.columns import Details


def cover_of(deck: Deck, details: Details) -> Cover:
    """The cover picked in these details, which are the deck's own or one of its versions', or else its default."""
    return Cover(**details.cover) if details.cover else default_cover(deck)


def default_cover(deck: Deck) -> Cover:
    # Not from the slug, which changes when the link is replaced. The time keeps the row's number from being guessed.
    return Cover.from_id(f"{deck.pk}:{int(deck.created_at.timestamp())}")
