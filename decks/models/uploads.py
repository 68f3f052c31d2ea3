"""Uploaded files that await import, and a record of each author's last download."""

from django.db import models

from accounts.models import User
from decks.models.deck import Deck, new_slug


class Upload(models.Model):
    """A file that is being previewed. It is read again for each page, so that any process can serve the next."""

    token = models.CharField(max_length=40, unique=True, default=new_slug)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    name = models.CharField(max_length=255, blank=True)  # empty for pasted text
    data = models.BinaryField()
    deck = models.ForeignKey(Deck, models.SET_NULL, null=True, blank=True, related_name="+")  # none: a new one
    choices = models.JSONField(default=dict, blank=True)  # the reading options chosen in the preview
    imported = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)

    def __str__(self) -> str:
        return self.token


class Download(models.Model):
    """An author's last download of a deck, by which an import tells the file's edits from later ones in the deck."""

    deck = models.ForeignKey(Deck, models.CASCADE, related_name="+", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    etag = models.CharField(max_length=32, blank=True)
    side = models.CharField(max_length=10, default="both")
    cards = models.JSONField(default=dict)  # a checksum of each card's parts, by its id

    class Meta:
        constraints = [models.UniqueConstraint(fields=["deck", "user"], name="one_download_per_author")]

    def __str__(self) -> str:
        return f"{self.deck_id}:{self.user_id}"
