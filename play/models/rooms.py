"""The models of an open room. Integer times are milliseconds since the epoch, as the rules use."""

import secrets

from django.db import models
from django.utils import timezone

from accounts.models import User

# With no vowels a code spells no word, and none of these is easily taken for another.
CODE_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"
CODE_LENGTH = 5


def new_code() -> str:
    return "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))


def new_key() -> str:
    return secrets.token_hex(10)


class Pool(models.Model):
    """A game's own copy of its cards. Rooms that play with the same cards share one."""

    digest = models.CharField(primary_key=True, max_length=32)
    cards = models.TextField()
    # None once a sweep has found a room holding it, so that later sweeps need not read it.
    used_at = models.DateTimeField(default=timezone.now, null=True, blank=True, db_index=True)

    def __str__(self) -> str:
        return self.digest


class Room(models.Model):
    code = models.CharField(max_length=CODE_LENGTH, unique=True, default=new_code)
    circle = models.CharField(max_length=20, default=new_key)  # rooms of one circle avoid each other's questions
    pool = models.ForeignKey(Pool, models.SET_NULL, null=True, blank=True, related_name="rooms")
    opened_at = models.DateTimeField(auto_now_add=True)
    closed_at = models.DateTimeField(null=True, blank=True)
    due_at = models.BigIntegerField(null=True, blank=True)  # when a room by turns next needs loading; None if live

    class Meta:
        indexes = [
            models.Index(fields=["closed_at", "due_at"], name="rooms_by_due"),
            models.Index(fields=["circle", "closed_at"], name="rooms_by_circle"),
        ]

    def __str__(self) -> str:
        return self.code

    def get_absolute_url(self) -> str:
        return f"/r/{self.code}/"


class Member(models.Model):
    """An index of the rooms that each account is in. Who holds which seat is in the move log."""

    room = models.ForeignKey(Room, models.CASCADE, related_name="members", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["room", "user"], name="one_member_per_account")]

    def __str__(self) -> str:
        return f"{self.room_id}:{self.user_id}"


class Move(models.Model):
    """One entry of a room's move log. The unique number settles a race between two processes."""

    room = models.ForeignKey(Room, models.CASCADE, related_name="moves", db_index=False)
    number = models.PositiveIntegerField()
    at = models.BigIntegerField()
    rules = models.PositiveSmallIntegerField()
    event = models.TextField()
    snapshot = models.TextField(blank=True)  # the room after this move, at the start of each round

    class Meta:
        constraints = [models.UniqueConstraint(fields=["room", "number"], name="one_move_per_number")]

    def __str__(self) -> str:
        return f"{self.room_id}:{self.number}"


class Heartbeat(models.Model):
    """When a server process was last alive, and the latest outage of all processes that it noticed."""

    process = models.CharField(primary_key=True, max_length=12)
    at = models.BigIntegerField()
    outage_start = models.BigIntegerField(default=0)
    outage_end = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return self.process
