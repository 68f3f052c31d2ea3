"""Files on their way into a deck."""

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
    choices = models.JSONField(default=dict, blank=True)  # what the person has said about how to read it
    imported = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)

    def __str__(self) -> str:
        return self.token
