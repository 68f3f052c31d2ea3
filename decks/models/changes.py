"""The feed that mirrors follow."""

from django.db import models
from django.utils import timezone

from decks.models.deck import Deck


class Change(models.Model):
    """The last thing that happened to an id that has been in the library."""

    slug = models.CharField(max_length=40, unique=True)
    deck = models.OneToOneField(Deck, models.SET_NULL, null=True, related_name="change")  # while it is listed
    removed = models.BooleanField(default=False)
    changed_at = models.DateTimeField(default=timezone.now)
    number = models.BigIntegerField(null=True, unique=True)  # its place in the feed: none until the feed is next read

    class Meta:
        indexes = [models.Index(fields=["changed_at", "deck"])]

    def __str__(self) -> str:
        return self.slug


class Feed(models.Model):
    """One row, which whoever numbers changes holds."""

    last = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return str(self.last)
