"""A deck's play statistics. Only counts are stored: no name, game, typed answer or exact number."""

from django.db import models

from decks.models.deck import Deck


class SideCounts(models.Model):
    """One side's counts. They are keyed by its text, so they carry over between versions and restart if it changes."""

    deck = models.ForeignKey(Deck, models.CASCADE, related_name="+", db_index=False)
    key = models.CharField(max_length=24)
    rates = models.JSONField(default=dict)  # by measure, the fields of a `stats.measures.Rate`
    buckets = models.JSONField(default=dict)  # how many answers, by the bucket's lowest number in hundredths
    ripe = models.BooleanField(default=False)  # some figure rests on enough play to be shown

    class Meta:
        constraints = [models.UniqueConstraint(fields=["deck", "key"], name="one_count_per_wording")]

    def __str__(self) -> str:
        return f"{self.deck_id}:{self.key}"


class WeekCount(models.Model):
    deck = models.ForeignKey(Deck, models.CASCADE, related_name="+", db_index=False)
    monday = models.DateField()
    games = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["deck", "monday"], name="one_count_per_week")]

    def __str__(self) -> str:
        return f"{self.deck_id}:{self.monday}"
