"""Published versions and their cards. Once published they are immutable, except for a version's approval."""

from django.db import models

from accounts.models import User
from decks.models.columns import Details, Sides
from decks.models.deck import Deck


class Version(Details):
    deck = models.ForeignKey(Deck, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField(null=True)  # none while its cards are still being written
    revision = models.PositiveIntegerField(default=0)  # of the working copy that it froze
    note = models.CharField(max_length=300, blank=True)
    authors = models.JSONField(default=list)
    published_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    published_at = models.DateTimeField(auto_now_add=True)
    approved_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["deck", "number"], name="one_version_per_number")]

    def __str__(self) -> str:
        return f"{self.deck_id} v{self.number}"


class FrozenCard(Sides):
    """One wording of one card, shared by every version of the deck that has it."""

    deck = models.ForeignKey(Deck, models.CASCADE, related_name="+")
    digest = models.CharField(max_length=32)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["deck", "digest"], name="one_row_per_wording")]
        indexes = [models.Index(fields=["standard_key"]), models.Index(fields=["extended_key"])]


class VersionCard(models.Model):
    version = models.ForeignKey(Version, models.CASCADE, related_name="places", db_index=False)
    card = models.ForeignKey(FrozenCard, models.CASCADE, related_name="places")
    position = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["version", "position"], name="one_card_per_place")]

    def __str__(self) -> str:
        return f"{self.version_id}:{self.position}"
