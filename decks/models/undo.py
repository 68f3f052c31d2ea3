"""What is needed to undo a change to many cards."""

from django.db import models

from accounts.models import User
from decks.models.deck import Deck


class UndoRecord(models.Model):
    """One deck's part of an action that can be undone. See drafts/undo.py."""

    deck = models.ForeignKey(Deck, models.CASCADE, related_name="undo_records")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    token = models.CharField(max_length=32)  # shared by the records of an action that changed two decks
    made_at = models.DateTimeField()  # also the `deleted_at` of the cards in `deleted`
    # By card id: its changed columns as they were, or null for an added card, and a digest of what they became.
    written = models.JSONField()
    deleted = models.JSONField()
    made_deck = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.token
