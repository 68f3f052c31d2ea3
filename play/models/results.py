"""What is kept of a game after its room has closed."""

from django.db import models

from accounts.models import User
from decks.models.columns import kind_choices
from play.models.rooms import Room

UNCOUNTED = models.Q(counts=True, counted_at=None, ended_at__isnull=False)


class Game(models.Model):
    key = models.CharField(primary_key=True, max_length=20)
    room = models.ForeignKey(Room, models.SET_NULL, null=True, blank=True, related_name="games")
    circle = models.CharField(max_length=20, db_index=True)
    kind = models.CharField(max_length=10, choices=kind_choices)
    decks = models.JSONField(default=list)  # the primary keys of the decks in its pool
    black = models.BooleanField(default=False)
    counts = models.BooleanField(default=True)  # in deck statistics: false for practice, play-tests and opt-outs
    practice = models.BooleanField(default=False)
    classroom = models.BooleanField(default=False, db_default=False)
    setup = models.JSONField(null=True, blank=True)  # for a rematch; older games have none
    # Whoever was hosting when it ended, who need not have played.
    host = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    host_device = models.CharField(max_length=24, blank=True, db_index=True)
    card_set = models.ForeignKey("CardSet", models.SET_NULL, null=True, blank=True, related_name="games")
    shared = models.BooleanField(default=False)  # its recap is open to anyone with the link
    started_at = models.DateTimeField(auto_now_add=True)
    ended_at = models.DateTimeField(null=True, blank=True)
    counted_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        indexes = [models.Index(fields=["ended_at"], condition=UNCOUNTED, name="games_to_count")]

    def __str__(self) -> str:
        return self.key

    def get_absolute_url(self) -> str:
        return f"/games/{self.key}/"


class Seat(models.Model):
    """Someone who played in a game that has ended. A guest is known by their device."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="seats", db_index=False)
    number = models.PositiveIntegerField()
    name = models.CharField(max_length=24, blank=True)  # empty once they have been made anonymous
    character = models.CharField(max_length=12, blank=True, default="", db_default="")  # empty in older games too
    user = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="seats")
    device = models.CharField(max_length=24, blank=True, db_index=True)
    bot = models.BooleanField(default=False)
    left = models.BooleanField(default=False)
    score = models.IntegerField(default=0)
    won = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "number"], name="one_seat_per_number")]

    def __str__(self) -> str:
        return f"{self.game_id}:{self.number}"


class FavouriteCharacter(models.Model):
    """The character that an account, or else a guest's device, last picked."""

    user = models.OneToOneField(User, models.CASCADE, null=True, blank=True, related_name="+")
    device = models.CharField(max_length=24, null=True, blank=True, unique=True)
    character = models.CharField(max_length=12)
    picked_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return self.character


class RoundResult(models.Model):
    game = models.ForeignKey(Game, models.CASCADE, related_name="rounds", db_index=False)
    number = models.PositiveIntegerField()
    asked = models.TextField(blank=True)  # the keys of the sides that were asked, with spaces between
    data = models.JSONField(default=dict)  # as `play.results.recording.round_data` writes it

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "number"], name="one_result_per_round")]

    def __str__(self) -> str:
        return f"{self.game_id}:{self.number}"
