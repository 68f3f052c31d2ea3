"""The library's listings, search index, favourites and former links."""

from django.db import models

from accounts.models import User
from decks.models.deck import Deck


class Listing(models.Model):
    """Precomputed facts about a listed deck's approved version, with the moderators' rulings applied."""

    deck = models.OneToOneField(Deck, models.CASCADE, primary_key=True, related_name="listing")
    stamp = models.CharField(max_length=100)  # identifies the version and rulings that it was computed from
    language = models.CharField(max_length=3, db_index=True)  # without its region
    listed_at = models.DateTimeField()
    cards = models.PositiveIntegerField()  # those that are not black
    black = models.PositiveIntegerField()
    cover = models.BigIntegerField(null=True)  # a FrozenCard, to be read through `access`
    indexed = models.BooleanField(default=False)  # whether every term is written
    with_black = models.BooleanField()  # whether the site offered black cards at the time
    # Its place in a fixed, scattered order of all listings. None: it was indexed without its cards' positions.
    place = models.BigIntegerField(null=True, db_index=True)

    class Meta:
        indexes = [models.Index(fields=["listed_at", "deck"])]

    def __str__(self) -> str:
        return self.stamp


class Term(models.Model):
    """An entry of the search index: one word of one listed deck."""

    listing = models.ForeignKey(Listing, models.CASCADE, related_name="terms", db_index=False)
    word = models.BinaryField()  # bytes sort alike in every database and locale, so a prefix is a range
    weight = models.PositiveSmallIntegerField()  # 0: only black cards have it
    card = models.BigIntegerField(null=True)  # the first FrozenCard that has it
    # The positions in the version of all the cards that have it, packed by `decks.library.search_index`.
    positions = models.BinaryField(default=b"", db_default=b"")
    black_positions = models.BinaryField(default=b"", db_default=b"")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["listing", "word"], name="one_term_per_word")]
        indexes = [models.Index(fields=["word", "weight", "listing"])]

    def __str__(self) -> str:
        return bytes(self.word).decode()


class Passage(models.Model):
    """A listed deck's text in scripts that have no spaces, to confirm that a query's pairs stand side by side."""

    listing = models.ForeignKey(Listing, models.CASCADE, related_name="passages")
    black = models.BooleanField()
    text = models.TextField()

    def __str__(self) -> str:
        return f"passage of {self.listing_id}"


class Favourite(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="favourites", db_index=False)
    deck = models.ForeignKey(Deck, models.CASCADE, related_name="favourites")
    added_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "deck"], name="one_favourite_per_deck")]

    def __str__(self) -> str:
        return f"{self.user_id} likes {self.deck_id}"


class FormerLink(models.Model):
    """An id that a deck had before its link was replaced. Notices that were sent to its authors still hold it."""

    deck = models.ForeignKey(Deck, models.CASCADE, related_name="former_links")
    slug = models.CharField(max_length=40, db_index=True)

    def __str__(self) -> str:
        return self.slug
