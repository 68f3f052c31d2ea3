"""What is kept of a deck that has been deleted for good."""

from django.db import models


class DeletedDeck(models.Model):
    """What was hidden in a deck when it was deleted, so that it stays hidden in the recaps that quote it."""

    number = models.BigIntegerField(primary_key=True)  # the deck's id, which no new deck is given
    taken_down = models.BooleanField()
    down_keys = models.JSONField()
    black_keys = models.JSONField()

    def __str__(self) -> str:
        return f"deleted deck {self.number}"
