"""The models of decks, their versions, the library, collaboration and moderation."""

from decks.models import changes, collaboration, insights, library, moderation, uploads
from decks.models.deck import Card, Deck, Visibility
from decks.models.version import FrozenCard, Version, VersionCard

__all__ = [
    "Card",
    "Deck",
    "FrozenCard",
    "Version",
    "VersionCard",
    "Visibility",
    "changes",
    "collaboration",
    "insights",
    "library",
    "moderation",
    "uploads",
]
