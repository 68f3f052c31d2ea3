"""A group's members as its pages show them."""

from datetime import datetime
from typing import NamedTuple

from play.models import FavouriteCharacter, Group, Membership, Seat
from play.results.recaps import Player
from play.rules import characters
from play.social import members


class Listed(NamedTuple):
    membership: Membership
    player: Player
    owns: bool
    hosts: bool
    reply: str  # for the next evening


def of(group: Group, evening_starts: datetime | None = None) -> list[Listed]:
    """The members, hosts first. Each has the character that they picked, or else last played as in the group."""
    present, cohosts = list(members.of(group)), set(group.cohosts.values_list("pk", flat=True))
    users = [membership.user_id for membership in present]
    seats = Seat.objects.filter(game__circle=group.circle, user__in=users).exclude(character="").order_by("pk")
    drawn = dict(seats.values_list("user", "character"))
    drawn.update(FavouriteCharacter.objects.filter(user__in=users).values_list("user", "character"))
    listed = [
        Listed(
            membership,
            Player(1, membership.user.name, character=characters.of_seat(user, drawn.get(user, ""))),
            owns=user == group.owner_id,
            hosts=user == group.owner_id or user in cohosts,
            reply=membership.reply if membership.reply_for == evening_starts else "",
        )
        for user, membership in zip(users, present, strict=True)
    ]
    return sorted(listed, key=lambda member: (not member.owns, not member.hosts))
