"""Whom a person may invite, who may invite them, and whom they have blocked."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import Q, QuerySet

from accounts.models import User
from play.models import Block, Invite, InvitePreference, Membership, Seat
from play.results import history
from play.rules.room.state import Identity
from play.social import notifications

MAX_CONTACTS = 40
SEATS_SEARCHED = 1_000
Senders = InvitePreference.Senders


def seats_met(who: Identity) -> QuerySet[Seat]:
    """Other accounts' seats in the person's games, without withdrawn names and the people they have blocked.

    A form names a person by such a seat, so nobody can be reached by a username, and none is shown.
    """
    blocked = Block.objects.filter(user=who.user).values("blocked")
    met = Seat.objects.filter(game__in=history.games(who).values("pk"), user__is_active=True)
    return met.exclude(name="").exclude(user=who.user).exclude(user__in=blocked)


def recent(who: Identity) -> list[Seat]:
    """The latest seat of each account that the person has lately played with."""
    latest: dict[int | None, Seat] = {}
    for seat in seats_met(who).order_by("-game__ended_at", "number")[:SEATS_SEARCHED]:
        latest.setdefault(seat.user_id, seat)
    return list(latest.values())[:MAX_CONTACTS]


def refusing(sender: User, users: Collection[int]) -> set[int]:
    """Those of these accounts that want no invitation from `sender`."""
    own_groups = Membership.objects.filter(user=sender, removed=False).values("group")
    fellows = Membership.objects.filter(group__in=own_groups, removed=False).values("user")
    unwilling = Q(senders=Senders.NOBODY) | (Q(senders=Senders.GROUPS) & ~Q(user__in=fellows))
    return {
        *InvitePreference.objects.filter(unwilling, user__in=users).values_list("user", flat=True),
        *Block.objects.filter(user__in=users, blocked=sender).values_list("user", flat=True),
    }


def allowed_senders(user: User) -> str:
    return InvitePreference.objects.filter(user=user).values_list("senders", flat=True).first() or Senders.KNOWN


def allow_senders(*, user: User, senders: str) -> None:
    InvitePreference.objects.update_or_create(user=user, defaults={"senders": senders})


@transaction.atomic
def block(*, user: User, other: int, name: str) -> None:
    """Stop another account's invitations, and take away those that it has sent."""
    Block.objects.get_or_create(user=user, blocked_id=other, defaults={"name": name})
    hide(Invite.objects.filter(recipient=user, sender=other))


def unblock(*, user: User, other: int) -> None:
    Block.objects.filter(user=user, blocked=other).delete()


def hide(invites: QuerySet[Invite]) -> None:
    """Take these invitations, and their notices, away from their recipients."""
    for invite in invites.filter(hidden=False).select_related("room", "group", "recipient"):
        notifications.withdraw_invitation(invite.target, user=invite.recipient)
        Invite.objects.filter(pk=invite.pk).update(hidden=True)
