"""Inviting accounts to a room or a group, and listing the invitations that still stand."""

from collections.abc import Collection
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from accounts import notices
from accounts.models import NoticeKind, User
from play.models import Block, Group, Invite, Membership, Room
from play.rules.room.state import Party
from play.social import contacts, notifications

GROUP_INVITE_LIFETIME = timedelta(days=30)
MAX_LISTED = 50


def invite_to_room(*, party: Party, sender: User, name: str, users: Collection[int], rematch: bool = False) -> None:
    """Invite these accounts, except those that are in the room or are kept out of it. `name` is the sender's there."""
    room = Room.objects.get(code=party.code)
    removed = Membership.objects.filter(group__circle=room.circle, removed=True).values_list("user", flat=True)
    unwanted = {*removed, *party.banned_users, *(m.user for m in party.members if not m.gone)}
    send(Invite(sender=sender, sender_name=name, room=room), set(users) - unwanted, rematch=rematch)


def invite_to_group(*, group: Group, sender: User, users: Collection[int]) -> None:
    """Invite these accounts, except those that are members or were removed."""
    wanted = set(users) - set(group.memberships.values_list("user", flat=True))
    send(Invite(sender=sender, sender_name=sender.name, group=group), wanted)


def sent_by(sender: User, target: Room | Group) -> set[int]:
    """The accounts that `sender` has invited, whether or not they were told."""
    return set(target.invites.filter(sender=sender).values_list("recipient", flat=True))


@transaction.atomic
def send(draft: Invite, users: set[int], *, rematch: bool = False) -> None:
    """Send a copy of `draft` to each account, once. The sender cannot tell who refuses their invitations."""
    sender, target = draft.sender, draft.target
    blocked = Block.objects.filter(user=sender).values("blocked")
    new = User.objects.filter(pk__in=users - sent_by(sender, target) - {sender.pk}, is_active=True)
    if not (recipients := list(new.exclude(pk__in=blocked).order_by("pk").values_list("pk", flat=True))):
        return
    refusing = contacts.refusing(sender, recipients)
    common = {"sender": sender, "sender_name": draft.sender_name, "room": draft.room, "group": draft.group}
    Invite.objects.bulk_create(
        (Invite(recipient_id=user, hidden=user in refusing, **common) for user in recipients), ignore_conflicts=True
    )
    notifications.tell_invited(sender, target, recipients, rematch=rematch)


def waiting_for(user: User) -> list[Invite]:
    """The newest standing invitation to each room or group."""
    newest: dict[Room | Group, Invite] = {}
    for invite in (
        Invite.objects.standing().filter(recipient=user).select_related("room", "group").order_by("-pk")[:MAX_LISTED]
    ):
        newest.setdefault(invite.target, invite)
    return list(newest.values())


def dismiss(*, user: User, target: Room | Group) -> None:
    """Put away the person's invitations to a room or group, and the news that such a room is open."""
    contacts.hide(target.invites.filter(recipient=user))
    notices.withdraw(about=notifications.topic_of(target), user=user, kind=NoticeKind.GROUP)


def delete_expired() -> None:
    """Delete the old invitations to groups. Those to a room go when it closes."""
    old = Invite.objects.filter(group__isnull=False, sent_at__lt=timezone.now() - GROUP_INVITE_LIFETIME)
    contacts.hide(old)
    old.delete()
