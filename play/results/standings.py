"""A group's finished games, and its standings over them."""

from dataclasses import dataclass

from django.db.models import QuerySet

from play import models
from play.rules import names


@dataclass
class StandingsRow:
    name: str
    games: int = 0
    wins: int = 0
    points: int = 0
    namesake: bool = False  # a guest whose name an account in the standings has too


def group_games(group: models.Group) -> QuerySet[models.Game]:
    return models.Game.objects.filter(circle=group.circle, ended_at__isnull=False).order_by("-ended_at")


def for_group(group: models.Group) -> list[StandingsRow]:
    """The group's standings, best first, without practice games.

    An account has one row, under its latest name. A guest is known by their name, on any phone.
    """
    seats = models.Seat.objects.filter(game__in=group_games(group).filter(practice=False), bot=False).exclude(name="")
    rows = seats.order_by("game__ended_at", "number").values_list("game", "user", "name", "won", "score")
    table: dict[int | str, StandingsRow] = {}
    counted = set()
    for game, user, name, won, score in rows:
        person = user or names.key(name)
        row = table.setdefault(person, StandingsRow(name))
        # An account that left and came back under another name has two seats in that game.
        row.games += (person, game) not in counted
        row.name, row.wins, row.points = name, row.wins + won, row.points + score
        counted.add((person, game))
    for person, row in table.items():
        if isinstance(person, int) and (guest := table.get(names.key(row.name))):
            guest.namesake = True
    return sorted(table.values(), key=lambda row: (-row.wins, -row.points, row.games))
