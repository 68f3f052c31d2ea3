"""The library's change feed, which mirrors poll."""

from django.db import models
from django.utils import timezone

from decks.models.deck import Deck


class Change(models.Model):
    """The latest change to a deck id that is, or once was, in the library."""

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
    """A single row with the last change number. It is locked while changes are numbered."""

    last = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return str(self.last)
