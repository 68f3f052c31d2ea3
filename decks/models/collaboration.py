"""Co-authors, invitation and collection links, and suggested cards."""

from django.db import models

from accounts.models import User
from decks.models.columns import Sides
from decks.models.deck import Deck
from decks.pack import MAX_TEXT, new_id


def new_token() -> str:
    return new_id(24)


class CoAuthor(models.Model):
    deck = models.ForeignKey(Deck, models.CASCADE, related_name="coauthors")
    user = models.ForeignKey(User, models.CASCADE, related_name="coauthorships")
    accepted_at = models.DateTimeField(null=True, blank=True)  # none: only invited

    class Meta:
        constraints = [models.UniqueConstraint(fields=["deck", "user"], name="one_place_per_coauthor")]

    def __str__(self) -> str:
        return f"{self.user_id} on {self.deck_id}"


class InviteLink(models.Model):
    """A secret link with which anyone may become a co-author."""

    deck = models.OneToOneField(Deck, models.CASCADE, related_name="invite_link")
    token = models.CharField(max_length=24, unique=True, default=new_token)

    def __str__(self) -> str:
        return f"invitation to {self.deck_id}"


class CollectLink(models.Model):
    """A secret link for sending cards to the deck's inbox. It shows the brief and example, but none of the cards."""

    deck = models.OneToOneField(Deck, models.CASCADE, related_name="collect_link")
    token = models.CharField(max_length=24, unique=True, default=new_token)
    brief = models.TextField(max_length=1000)
    example = models.CharField(max_length=MAX_TEXT, blank=True)

    def __str__(self) -> str:
        return f"collection for {self.deck_id}"


class Suggestion(Sides):
    """A card that waits in a deck's inbox. A rewording has the id of the card that it would replace."""

    deck = models.ForeignKey(Deck, models.CASCADE, related_name="suggestions")
    sender = models.ForeignKey(User, models.CASCADE, null=True, blank=True, related_name="suggestions")
    name = models.CharField(max_length=24, blank=True)  # as typed at a collecting link
    rewords = models.JSONField(null=True, blank=True)  # the cells that the sender started from
    note = models.CharField(max_length=300, blank=True)
    sent_at = models.DateTimeField(auto_now_add=True)
