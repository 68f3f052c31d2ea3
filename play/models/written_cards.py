"""Cards that players wrote in a lobby. Nothing here says who wrote one."""

from django.db import models

from decks.models import Deck
from decks.models.columns import kind_choices
from decks.pack import MAX_TEXT
from play.models.groups import Group


class CardSet(models.Model):
    """The cards written for one game, at all its tables, that its host may keep."""

    texts = models.JSONField(default=dict)  # by side key
    language = models.CharField(max_length=35)
    deck = models.ForeignKey(Deck, models.SET_NULL, null=True, blank=True, related_name="+")  # made of them

    def __str__(self) -> str:
        return str(self.pk)


class GroupCard(models.Model):
    """A card that was kept for a group, whose games draw on it."""

    group = models.ForeignKey(Group, models.CASCADE, related_name="cards", db_index=False)
    kind = models.CharField(max_length=10, choices=kind_choices)
    key = models.CharField(max_length=24)
    text = models.CharField(max_length=MAX_TEXT)
    black = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["group", "kind", "key"], name="one_group_card_per_wording")]

    def __str__(self) -> str:
        return self.key
