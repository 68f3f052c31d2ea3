"""Collections: named, ordered lists of decks."""

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from decks.models.deck import Deck, Visibility, new_slug
from decks.pack import MAX_DESCRIPTION, MAX_TITLE


class DeckCollection(models.Model):
    slug = models.CharField(max_length=40, unique=True, default=new_slug)
    owner = models.ForeignKey(User, models.CASCADE, related_name="collections")
    title = models.CharField(_("title"), max_length=MAX_TITLE)
    description = models.TextField(_("description"), max_length=MAX_DESCRIPTION, blank=True)
    visibility = models.CharField(max_length=10, choices=Visibility, default=Visibility.PRIVATE)
    # What others read while it is public. Only these are reviewed, since it then shows only decks that have been.
    approved_title = models.CharField(max_length=MAX_TITLE, blank=True)
    approved_description = models.TextField(blank=True)
    waiting_since = models.DateTimeField(null=True, blank=True, db_index=True)
    rejection = models.TextField(blank=True)  # a moderator's reason, until the title or description changes
    taken_down = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.slug

    def get_absolute_url(self) -> str:
        return reverse("decks:collection", args=[self.slug])

    @property
    def review_url(self) -> str:
        return reverse("decks:review_collection", args=[self.pk])

    @property
    def is_approved(self) -> bool:
        """Whether its present title and description are the approved ones."""
        return (self.title, self.description) == (self.approved_title, self.approved_description)


class CollectionEntry(models.Model):
    collection = models.ForeignKey(DeckCollection, models.CASCADE, related_name="entries", db_index=False)
    deck = models.ForeignKey(Deck, models.CASCADE, related_name="collection_entries")
    position = models.PositiveIntegerField()
    link = models.CharField(max_length=40)  # the deck's id when it was added, so that a replaced link is not passed on

    class Meta:
        constraints = [models.UniqueConstraint(fields=["collection", "deck"], name="one_entry_per_deck")]
        ordering = ["position", "id"]

    def __str__(self) -> str:
        return f"{self.collection_id}:{self.deck_id}"
