"""Saved groups: people who play together regularly, under one link."""

from dataclasses import asdict
from typing import Any

from django.db import models

from accounts.models import User
from play.models.rooms import new_key
from play.rules.games import GAMES
from play.rules.room.state import DeckSource, Setup

MAX_NAME = 60


def serialize_setup(setup: Setup) -> dict[str, Any]:
    return {name: value for name, value in asdict(setup).items() if name != "supply"}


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
        kept: dict[str, Any] = {name: tuple(it) if isinstance(it, list) else it for name, it in self.setup.items()}
        kept["options"] = GAMES[kept["kind"]].Options(**kept["options"])
        kept["sources"] = tuple(DeckSource(**source) for source in kept["sources"])
        return Setup(**kept)
