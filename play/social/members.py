"""Joining a group, leaving it, and being removed from it."""

from contextlib import suppress
from functools import partial

from django.db import transaction
from django.db.models import QuerySet

from accounts.models import User
from accounts.request_types import Visitor
from play import devices
from play.live.live_room import RoomClosed
from play.models import Group, Membership, Room, Series
from play.models.rooms import new_key
from play.rooms import gateway, groups
from play.rules.base import MoveRefused, gettext_noop
from play.rules.room.events import Act
from play.social import invitations, notifications

MAX_MEMBERS = 200


def of(group: Group) -> QuerySet[Membership]:
    """The present members, earliest first, without suspended accounts."""
    return group.memberships.filter(removed=False, user__is_active=True).select_related("user").order_by("pk")


def find(group: Group, user: Visitor) -> Membership | None:
    """The person's row, which they also have if they were removed."""
    return group.memberships.filter(user=user).first() if user.is_authenticated else None


def was_removed(user: Visitor, circle: str) -> bool:
    return user.is_authenticated and Membership.objects.filter(group__circle=circle, user=user, removed=True).exists()


def removed_error() -> MoveRefused:
    return MoveRefused(gettext_noop("A host has removed you from this group."))


def lock(group: Group) -> None:
    """Make other writers of this group wait for the caller's transaction."""
    Group.objects.select_for_update().filter(pk=group.pk).exists()


@transaction.atomic
def join(*, group: Group, user: User) -> None:
    lock(group)
    if membership := find(group, user):
        if membership.removed:
            raise removed_error()
        return
    if of(group).count() >= MAX_MEMBERS:
        raise MoveRefused(gettext_noop("A group has at most %(most)d members."), most=MAX_MEMBERS)
    group.memberships.create(user=user)
    group.invites.filter(recipient=user).update(hidden=True)
    notifications.withdraw_invitation(group, user=user)


@transaction.atomic
def leave(*, group: Group, user: User) -> None:
    """Leave a group, and its games by turns. An owner's group passes to a co-host."""
    if user == group.owner:
        if (heir := group.cohosts.filter(is_active=True).order_by("pk").first()) is None:
            raise MoveRefused(gettext_noop("You own this group. Make somebody a co-host first, or delete it."))
        hand_over(group, heir)
    group.memberships.filter(user=user, removed=False).delete()
    drop_ties(group, user)
    if by_turns := Series.objects.filter(group=group, stopped="").values_list("room__code", flat=True).first():
        transaction.on_commit(partial(unseat, by_turns, user.pk))


def hand_over(group: Group, heir: User) -> None:
    group.owner = heir
    group.save(update_fields=["owner"])
    group.cohosts.remove(heir)
    group.memberships.update_or_create(user=heir, defaults={"removed": False})


@transaction.atomic
def remove(*, group: Group, user: User, by: User) -> None:
    """Take a member out of the group and its room, and keep their account out of both."""
    if user in (group.owner, by) or (by != group.owner and group.cohosts.contains(user)):
        raise MoveRefused(gettext_noop("Only the owner can remove a co-host, and nobody can remove the owner."))
    group.memberships.filter(user=user).update(removed=True, reply="", reply_for=None)
    drop_ties(group, user)
    if code := groups.open_room_code(group):
        invitations.dismiss(user=user, target=Room.objects.get(code=code))
        transaction.on_commit(partial(unseat, code, user.pk))


def drop_ties(group: Group, user: User) -> None:
    """End what somebody who is no longer a member had in the group."""
    if user != group.owner:
        group.cohosts.remove(user)
        transaction.on_commit(partial(groups.sync_open_room, group, group.name))
    for claim in group.claims.filter(user=user, approved_at=None):
        notifications.withdraw_claim(claim)
        claim.delete()
    notifications.withdraw_news(group, user=user)


def unseat(code: str, user: int) -> None:
    with suppress(RoomClosed, MoveRefused):  # they may have no seat there
        gateway.submit(code, Act(devices.identify_account(user), "leave"))


@transaction.atomic
def readmit(*, group: Group, user: User) -> None:
    """Let somebody who was removed join again, or be invited."""
    if group.memberships.filter(user=user, removed=True).delete()[0]:
        group.invites.filter(recipient=user).delete()


@transaction.atomic
def replace_link(*, group: Group) -> None:
    """Give the group a new link. Its members stay, and invitations that lead to the old one end."""
    group.slug = new_key()
    group.save(update_fields=["slug"])
    groups.revise_calendar_entry(group)
    group.invites.all().delete()
    notifications.withdraw_invitation(group)


def delete_group(*, group: Group) -> None:
    """Delete a group, with its notices and invitations."""
    notifications.withdraw_news(group)
    notifications.withdraw_invitation(group)
    groups.delete(group=group)
