"""What the sentence model has made of each wording, and the pairs that authors say are different."""

from django.db import models
from django.utils import timezone

from decks.models.deck import Deck


class Embedding(models.Model):
    """One wording's vector. It is empty if the model cannot read the wording."""

    model = models.CharField(max_length=16)  # the fingerprint of its files
    key = models.CharField(max_length=24)
    vector = models.BinaryField()  # signed bytes
    signs = models.BinaryField()  # one bit for each of those, for a quick first ranking
    contrasts = models.JSONField(default=dict)  # see similarity/contrasts.py
    compared = models.BooleanField(default=False)  # whether its `SimilarPair` rows are stored
    made_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["key", "model"], name="one_vector_per_wording")]

    def __str__(self) -> str:
        return self.key


class SimilarPair(models.Model):
    """Two wordings, from any decks, that probably mean the same. `first` is the lesser key."""

    model = models.CharField(max_length=16)
    first = models.CharField(max_length=24)
    second = models.CharField(max_length=24)
    score = models.FloatField()  # the cosine

    class Meta:
        constraints = [models.UniqueConstraint(fields=["first", "second", "model"], name="one_score_per_pair")]

    def __str__(self) -> str:
        return f"{self.first}:{self.second}"


class DistinctPair(models.Model):
    """Two wordings that an author of the deck has said are different questions. `first` is not the greater key."""

    deck = models.ForeignKey(Deck, models.CASCADE, related_name="+", db_index=False)
    first = models.CharField(max_length=24)
    second = models.CharField(max_length=24)
    token = models.CharField(max_length=32)  # names the action, for Undo

    class Meta:
        constraints = [models.UniqueConstraint(fields=["deck", "first", "second"], name="one_verdict_per_pair")]

    def __str__(self) -> str:
        return f"{self.first}:{self.second}"
