"""Which of its packs each starter deck was loaded from."""

from django.db import models

from decks.models.deck import Deck


class StarterStamp(models.Model):
    """A digest of the file that a starter deck was last loaded from, so that a start skips the unchanged ones."""

    deck = models.OneToOneField(Deck, models.CASCADE, primary_key=True, related_name="+")
    stamp = models.CharField(max_length=32)

    def __str__(self) -> str:
        return self.stamp
