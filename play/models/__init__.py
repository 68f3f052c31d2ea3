"""The models of rooms, groups and finished games."""

from play.models.groups import Claim, Evening, Group, Membership, Series
from play.models.invitations import Block, Invite, InvitePreference, Rematch
from play.models.results import FavouriteCharacter, Game, RoundResult, Seat
from play.models.rooms import Heartbeat, Member, Move, Pool, Room
from play.models.turns import TurnSummary
from play.models.written_cards import CardSet, GroupCard

__all__ = [
    "Block",
    "CardSet",
    "Claim",
    "Evening",
    "FavouriteCharacter",
    "Game",
    "Group",
    "GroupCard",
    "Heartbeat",
    "Invite",
    "InvitePreference",
    "Member",
    "Membership",
    "Move",
    "Pool",
    "Rematch",
    "Room",
    "RoundResult",
    "Seat",
    "Series",
    "TurnSummary",
]
