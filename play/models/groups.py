"""Saved groups: people who play together regularly, under one link."""

from dataclasses import asdict
from typing import Any

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from play.models.rooms import Room, new_key
from play.rules.games import GAMES
from play.rules.room.state import DeckSource, Setup

MAX_NAME = 60


def serialize_setup(setup: Setup) -> dict[str, Any]:
    return {name: value for name, value in asdict(setup).items() if name != "supply"}


def deserialize_setup(stored: dict[str, Any]) -> Setup:
    kept: dict[str, Any] = {name: tuple(it) if isinstance(it, list) else it for name, it in stored.items()}
    kept["options"] = GAMES[kept["kind"]].Options(**kept["options"])
    kept["sources"] = tuple(DeckSource(**source) for source in kept["sources"])
    return Setup(**kept)


class Group(models.Model):
    slug = models.CharField(max_length=20, unique=True, default=new_key)
    name = models.CharField(max_length=MAX_NAME)
    circle = models.CharField(max_length=20, unique=True)  # shared with its rooms and games
    owner = models.ForeignKey(User, models.CASCADE, related_name="+")
    cohosts = models.ManyToManyField(User, blank=True, related_name="+")
    setup = models.JSONField()  # of its latest game
    classroom = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return f"/g/{self.slug}/"

    def as_setup(self) -> Setup:
        return deserialize_setup(self.setup)


class Membership(models.Model):
    """An account in a group. The row of somebody who was removed stays, to keep them out."""

    class Reply(models.TextChoices):
        YES = "yes", _("Coming")
        MAYBE = "maybe", _("Maybe")
        NO = "no", _("Not coming")

    class Turns(models.TextChoices):
        WANTS_SEAT = "wants_seat"
        SEATED = "seated"
        SITS_OUT = "sits_out"

    group = models.ForeignKey(Group, models.CASCADE, related_name="memberships", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    joined_at = models.DateTimeField(default=timezone.now)
    removed = models.BooleanField(default=False)
    reply = models.CharField(max_length=5, choices=Reply, blank=True)
    reply_for = models.DateTimeField(null=True, blank=True)  # an evening's start, so a reply lapses if that moves
    turns = models.CharField(max_length=10, choices=Turns, default=Turns.WANTS_SEAT)  # in the group's `Series`

    class Meta:
        constraints = [models.UniqueConstraint(fields=["group", "user"], name="one_membership_per_account")]

    def __str__(self) -> str:
        return f"{self.group_id}:{self.user_id}"


class Claim(models.Model):
    """A member says that a guest's row of the standings is theirs. It gives no access to that guest's games."""

    group = models.ForeignKey(Group, models.CASCADE, related_name="claims")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    name = models.CharField(max_length=24)
    approved_at = models.DateTimeField(null=True, blank=True)  # it covers the games that had ended by then

    def __str__(self) -> str:
        return self.name


class Evening(models.Model):
    """When a group meets, once or weekly. The date and time are local, so they hold across summer time."""

    group = models.OneToOneField(Group, models.CASCADE, related_name="+")
    key = models.CharField(max_length=20, default=new_key)  # the calendar entry's UID
    sequence = models.PositiveIntegerField(default=0)  # and its SEQUENCE, which rises with every change
    date = models.DateField()  # of the first
    time = models.TimeField()
    zone = models.CharField(max_length=64)
    weekly = models.BooleanField(default=False)
    # Weeks that differ, by their usual date: the local date and time that one was moved to, or null if it is skipped.
    exceptions = models.JSONField(default=dict)
    cancelled = models.BooleanField(default=False)
    changed_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.key


class Series(models.Model):
    """A group's games by turns, each of which starts when the last one ends."""

    class Stop(models.TextChoices):
        HOST = "host", _("A host stopped the games by turns.")
        IDLE = "idle", _("The games by turns stopped, because the last one was not played to its end.")
        CANNOT_START = "cannot_start", _("The games by turns stopped, because there were too few players or cards.")

    group = models.OneToOneField(Group, models.CASCADE, related_name="+")
    room = models.ForeignKey(Room, models.SET_NULL, null=True, related_name="+")
    stopped = models.CharField(max_length=12, choices=Stop, blank=True)

    def __str__(self) -> str:
        return str(self.group_id)
