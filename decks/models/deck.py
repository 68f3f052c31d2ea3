"""A deck, and the working copy that its authors edit."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from decks.cards.cells import SIDES
from decks.kinds import DECK_KINDS
from decks.models.columns import Details, Sides
from decks.pack import MAX_TITLE, Kind, new_id


def new_slug() -> str:
    return new_id(16)


class Visibility(models.TextChoices):
    PRIVATE = "private", _("Private")
    LINK = "link", _("Anyone with the link")
    PUBLIC = "public", _("Public")


class Deck(Details):
    """A deck. Its details are those of the working copy, whereas visitors are shown a version's."""

    slug = models.CharField(max_length=40, unique=True, default=new_slug)  # the id in every URL
    owner = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="decks")  # none: a starter
    visibility = models.CharField(max_length=10, choices=Visibility, default=Visibility.PRIVATE)
    credits = models.JSONField(default=list, blank=True)  # authors from before it came here, by name
    revision = models.PositiveIntegerField(default=1)  # rises with any change to the working copy
    generation = models.BigIntegerField(default=0)  # that of the working copy's rows: see core/working_copy.py
    draft_cards = models.PositiveIntegerField(default=0)  # running totals, so that no save has to count the deck
    draft_bytes = models.PositiveIntegerField(default=0)
    deleted_bytes = models.PositiveIntegerField(default=0)
    frozen_bytes = models.PositiveBigIntegerField(default=0)
    borrowed_license = models.CharField(max_length=30, blank=True)  # the strictest among cards copied from others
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

    class Meta:
        # One for each of the library's sort orders.
        indexes = [models.Index(fields=[*order, "id"]) for order in (["featured", "likes"], ["likes"], ["plays"])]

    def __str__(self) -> str:
        return self.slug

    def get_absolute_url(self) -> str:
        return f"/decks/{self.slug}/"


class CardQuerySet(models.QuerySet["Card"]):
    def current(self) -> "CardQuerySet":
        """The rows of the current generation: not those that a large write is staging, or has replaced."""
        return self.filter(generation=models.F("deck__generation"))

    def kept(self) -> "CardQuerySet":
        return self.current().filter(deleted_at=None).order_by("position", "id")

    def deleted(self) -> "CardQuerySet":
        return self.current().filter(deleted_at__isnull=False).order_by("-deleted_at", "position")

    def unfit_for(self, kind: Kind) -> "CardQuerySet":
        """The cards that carry something that this kind of deck has no use for."""
        extras = DECK_KINDS[kind].forbidden_extras
        return self.exclude(**{f"{side}_{extra.field}__isnull": True for side in SIDES for extra in extras})


class Card(Sides):
    deck = models.ForeignKey(Deck, models.CASCADE, related_name="cards", db_index=False)
    generation = models.BigIntegerField(default=0)
    position = models.FloatField()
    size = models.PositiveIntegerField(default=0)
    deleted_at = models.DateTimeField(null=True, blank=True)
    # For a kept earlier wording, the uid of its card. See drafts/overwritten_text.py.
    wording_of = models.CharField(max_length=40, blank=True, db_default="", default="")

    objects = CardQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["deck", "generation", "uid"], name="one_card_per_id")]
        indexes = [models.Index(fields=["deck", "generation", "position"])]


class EarlierDetails(models.Model):
    """An unpublished title, description or tags that were overwritten. Those that were not are empty."""

    deck = models.ForeignKey(Deck, models.CASCADE, related_name="earlier_details")
    title = models.CharField(max_length=MAX_TITLE, blank=True)
    description = models.TextField(blank=True)
    tags = models.JSONField(default=list, blank=True)
    replaced_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"earlier details of {self.deck_id}"
