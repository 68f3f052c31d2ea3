"""People who work on a deck besides its owner."""

from django.db import models

from accounts.models import User
from decks.models.deck import Deck


class CoAuthor(models.Model):
    deck = models.ForeignKey(Deck, models.CASCADE, related_name="coauthors")
    user = models.ForeignKey(User, models.CASCADE, related_name="coauthorships")
    accepted_at = models.DateTimeField(null=True, blank=True)  # none: only invited

    class Meta:
        constraints = [models.UniqueConstraint(fields=["deck", "user"], name="one_place_per_coauthor")]

    def __str__(self) -> str:
        return f"{self.user_id} on {self.deck_id}"
