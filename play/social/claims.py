"""Claiming a guest's row in a group's standings, where the browser that played is not there to prove it."""

from django.db import transaction
from django.utils import timezone

from accounts.models import User
from play.models import Claim, Group
from play.results import standings
from play.rules import names
from play.rules.base import MoveRefused, gettext_noop
from play.social import members, notifications

MAX_WAITING = 3


def claimable(rows: list[standings.StandingsRow], user: int) -> list[standings.StandingsRow]:
    """The guests' rows that may be this account's: none in which they played against that guest."""
    own = {game for row in rows if row.user == user for game in row.played}
    return [row for row in rows if not row.user and not row.played & own]


def check_claimable(group: Group, user: int, name: str) -> standings.StandingsRow:
    for row in claimable(standings.for_group(group), user):
        if names.key(row.name) == names.key(name):
            return row
    raise MoveRefused(gettext_noop("That row belongs to somebody else, or is no longer a guest’s."))


@transaction.atomic
def ask(*, group: Group, user: User, name: str) -> None:
    """Ask the hosts to count a guest's row as this member's."""
    members.lock(group)
    if not members.of(group).filter(user=user).exists():
        raise MoveRefused(gettext_noop("Join the group first."))
    name, waiting = check_claimable(group, user.pk, name).name, group.claims.filter(user=user, approved_at=None)
    if waiting.filter(name=name).exists():
        return
    if waiting.count() >= MAX_WAITING:
        raise MoveRefused(gettext_noop("Wait for a host to answer your earlier claims."))
    claim = group.claims.create(user=user, name=name)
    notifications.tell_hosts_of_claim(claim)


@transaction.atomic
def approve(*, claim: Claim) -> None:
    members.lock(claim.group)
    if waiting := Claim.objects.filter(pk=claim.pk, approved_at=None).first():
        check_claimable(claim.group, claim.user_id, claim.name)
        waiting.approved_at = timezone.now()
        waiting.save(update_fields=["approved_at"])
        notifications.withdraw_claim(claim)


@transaction.atomic
def drop(*, claim: Claim) -> None:
    """Refuse a claim, or undo one that was approved."""
    notifications.withdraw_claim(claim)
    claim.delete()
