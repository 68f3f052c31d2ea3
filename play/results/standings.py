"""A group's finished games, and its standings over them."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime

from django.db.models import QuerySet

from play import models
from play.results.recaps import Player
from play.rules import characters, names, typed


@dataclass
class StandingsRow:
    name: str
    games: int = 0
    wins: int = 0
    points: int = 0
    namesake: bool = False  # a guest whose name an account in the standings has too
    user: int = 0
    character: str = ""
    played: set[str] = field(default_factory=set)  # the keys of its games

    @property
    def player(self) -> Player:
        return Player(1, self.name, character=self.character)


def group_games(group: models.Group) -> QuerySet[models.Game]:
    return models.Game.objects.filter(circle=group.circle, ended_at__isnull=False).order_by("-ended_at")


def approved_claims(group: models.Group) -> dict[str, list[tuple[datetime, int]]]:
    """When each guest's name was claimed, and by which account, earliest first."""
    found = defaultdict(list)
    for claim in group.claims.order_by("approved_at"):
        if claim.approved_at:
            found[names.key(claim.name)].append((claim.approved_at, claim.user_id))
    return found


def for_group(group: models.Group) -> list[StandingsRow]:
    """The group's standings, best first, without practice games.

    An account has one row, under its latest name. A guest is known by their name, on any phone, until it is claimed.
    """
    seats = models.Seat.objects.filter(game__in=group_games(group).filter(practice=False), bot=False).exclude(name="")
    columns = ("game", "game__ended_at", "user", "name", "number", "character", "won", "score")
    claims = approved_claims(group)
    table: dict[int | str, StandingsRow] = {}
    for game, ended, user, name, number, character, won, score in seats.order_by(
        "game__ended_at", "number"
    ).values_list(*columns):
        user = user or next((claimant for at, claimant in claims.get(names.key(name), ()) if ended <= at), 0)
        if not user and typed.is_replacement(name, number):
            continue  # a struck name is a seat's number, which was somebody else's in another room
        row = table.setdefault(user or names.key(name), StandingsRow(name, user=user))
        # An account that left and came back under another name has two seats in that game.
        row.played.add(game)
        row.name, row.character = name, characters.of_seat(number, character)
        row.games, row.wins, row.points = len(row.played), row.wins + won, row.points + score
    for row in table.values():
        if row.user and (guest := table.get(names.key(row.name))):
            guest.namesake = True
    return sorted(table.values(), key=lambda row: (-row.wins, -row.points, row.games))
