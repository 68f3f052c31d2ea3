"""The models of rooms, groups and finished games."""

from play.models.groups import Group
from play.models.results import Game, RoundResult, Seat
from play.models.rooms import Heartbeat, Member, Move, Pool, Room

__all__ = ["Game", "Group", "Heartbeat", "Member", "Move", "Pool", "Room", "RoundResult", "Seat"]
