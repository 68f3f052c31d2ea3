"""A deck, and the working copy that its authors edit."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from decks.models.columns import Details, Sides
from decks.pack import new_id


def new_slug() -> str:
    return new_id(16)


class Visibility(models.TextChoices):
    PRIVATE = "private", _("Private")
    LINK = "link", _("Anyone with the link")
    PUBLIC = "public", _("Public")


class Deck(Details):
    """Its details are the working copy's. Visitors are shown a version's."""

    slug = models.CharField(max_length=40, unique=True, default=new_slug)  # the id in every address
    owner = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="decks")  # none: a starter
    visibility = models.CharField(max_length=10, choices=Visibility, default=Visibility.PRIVATE)
    credits = models.JSONField(default=list, blank=True)  # authors from before it came here, by name
    revision = models.PositiveIntegerField(default=1)  # rises with any change to the working copy
    latest = models.ForeignKey("decks.Version", models.SET_NULL, null=True, blank=True, related_name="+")
    approved = models.ForeignKey("decks.Version", models.SET_NULL, null=True, blank=True, related_name="+")
    forked_from = models.ForeignKey("decks.Version", models.SET_NULL, null=True, blank=True, related_name="forks")
    source_url = models.URLField(max_length=500, blank=True)  # where `parlour pull` found it
    taken_down = models.BooleanField(default=False)
    featured = models.BooleanField(default=False)
    likes = models.PositiveIntegerField(default=0)
    plays = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)
    edited_at = models.DateTimeField(default=timezone.now)
    binned_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.slug

    def get_absolute_url(self) -> str:
        return f"/decks/{self.slug}/"


class CardQuerySet(models.QuerySet["Card"]):
    def kept(self) -> "CardQuerySet":
        return self.filter(deleted_at=None).order_by("position", "id")


class Card(Sides):
    deck = models.ForeignKey(Deck, models.CASCADE, related_name="cards")
    position = models.FloatField()
    revision = models.PositiveIntegerField(default=1)  # a save that names an older one is stale
    deleted_at = models.DateTimeField(null=True, blank=True)

    objects = CardQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["deck", "uid"], name="one_card_per_id")]
        indexes = [models.Index(fields=["deck", "position"])]
