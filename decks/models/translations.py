"""Which deck translates which, and which wording of the original each of its cards translates."""

from django.db import models

from decks.models.deck import Deck


class Translation(models.Model):
    """The link from a deck to the deck that it translates, card for card by id. An original is never a translation."""

    deck = models.OneToOneField(Deck, models.CASCADE, primary_key=True, related_name="translation")
    original = models.ForeignKey(Deck, models.CASCADE, related_name="translations")
    original_slug = models.CharField(max_length=40)  # as the translator knew it, so that replacing a link ends access
    offered = models.BooleanField(default=False)  # by the original's authors, on their page and at the table
    told = models.CharField(max_length=32, blank=True)  # a digest of the original's cards when last announced

    def __str__(self) -> str:
        return f"{self.deck_id} translates {self.original_id}"


class TranslatedCard(models.Model):
    """The original of one card of a translation, as it read when it was translated.

    It outlives the link and the original, so that the card stays black, or taken down, without them.
    """

    deck = models.ForeignKey(Deck, models.CASCADE, related_name="+", db_index=False)
    uid = models.CharField(max_length=40)
    cells = models.JSONField()  # the original's, to show the difference
    wording = models.CharField(max_length=32)  # their digest; empty if nobody has vouched for the translation
    standard_key = models.CharField(max_length=24, db_index=True)
    extended_key = models.CharField(max_length=24, blank=True, db_index=True)
    black = models.BooleanField(default=False)  # as the original's authors marked it; rulings are matched by key
    # Digests of this card's own wordings that translate an earlier original. Versions and Undo still hold them.
    outdated = models.JSONField(default=list, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["deck", "uid"], name="one_original_per_card")]

    def __str__(self) -> str:
        return self.uid

    @property
    def keys(self) -> tuple[str, str]:
        return self.standard_key, self.extended_key


class TranslatedSide(models.Model):
    """A wording in a deck, and one that it translates: see `decks.core.translated_sides`."""

    deck = models.ForeignKey(Deck, models.CASCADE, related_name="+", db_index=False)
    key = models.CharField(max_length=24)
    uid = models.CharField(max_length=40)  # of the original's card
    original_key = models.CharField(max_length=24, db_index=True)
    black = models.BooleanField(default=False)  # as the original's authors marked it

    class Meta:
        constraints = [models.UniqueConstraint(fields=["deck", "key", "original_key"], name="one_row_per_two_wordings")]

    def __str__(self) -> str:
        return f"{self.key} translates {self.original_key}"
