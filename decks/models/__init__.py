"""The models of decks, their versions, the library, collaboration and moderation."""

from decks.models import (
    changes,
    collaboration,
    collections,
    deleted,
    following,
    insights,
    library,
    moderation,
    similarity,
    starter,
    translations,
    undo,
    uploads,
    write_stamp,
)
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
    "collections",
    "deleted",
    "following",
    "insights",
    "library",
    "moderation",
    "similarity",
    "starter",
    "translations",
    "undo",
    "uploads",
    "write_stamp",
]
