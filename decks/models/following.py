"""What a fork, or a deck pulled from another server, remembers of its source."""

from django.db import models

from decks.models.deck import Deck


class Following(models.Model):
    """How far a deck has followed its source. See core/source_changes.py. An older copy gets one when it needs it."""

    deck = models.OneToOneField(Deck, models.CASCADE, related_name="following")
    # By card id: the checksum of the source's card when its change was last taken or skipped, or null if it was gone.
    # A fork has only those that differ from the version that it was made from.
    base = models.JSONField(default=dict)
    has_news = models.BooleanField(default=False)  # some author has a change to answer
    last_answer = models.JSONField(default=dict)  # its Undo token, and the entries of `base` that it replaced

    # For a fork
    source_slug = models.CharField(max_length=40, blank=True)  # the link that it was made through
    answered_number = models.PositiveIntegerField(default=0)  # the newest version whose changes were answered
    offered = models.JSONField(default=dict)  # by card id, a checksum that is not to be offered to the source again

    # For a pulled deck
    fetched = models.JSONField(default=dict)  # the last pack's details, and its cards that differ from `base`
    fetched_at = models.DateTimeField(null=True, blank=True)
    fetched_digest = models.CharField(max_length=32, blank=True)
    applied_digest = models.CharField(max_length=32, blank=True)  # of the last pack that replaced the working copy

    def __str__(self) -> str:
        return f"source of {self.deck_id}"
