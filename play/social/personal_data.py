"""What groups, invitations and waiting games hold about a person: for their download, and for their deletion."""

from accounts.models import User
from play.models import Block, Claim, Invite, Membership, TurnSummary
from play.social import contacts, notifications


def download(user: User) -> dict[str, object]:
    """It says nothing of who has blocked the person, or refused their invitations."""
    memberships = Membership.objects.filter(user=user).select_related("group").order_by("pk")
    claims = Claim.objects.filter(user=user).select_related("group").order_by("pk")
    invites = Invite.objects.select_related("group").order_by("pk")
    return {
        "memberships": [
            {"group": it.group.name}
            | {name: getattr(it, name) for name in ("joined_at", "removed", "reply", "reply_for", "turns")}
            for it in memberships
        ],
        "games_by_turns": [
            {"link": it.room.get_absolute_url(), "kind": it.data["kind"], "phase": it.data["phase"], "yours": it.yours}
            for it in TurnSummary.objects.filter(user=user).select_related("room").order_by("room")
        ],
        "claims": [{"group": it.group.name, "name": it.name, "approved_at": it.approved_at} for it in claims],
        "invitations_to_play": {
            "accepted_from": contacts.allowed_senders(user),
            "blocked": list(Block.objects.filter(user=user).order_by("pk").values_list("name", flat=True)),
            "sent": [describe(invite) for invite in invites.filter(sender=user)],
            "received": [describe(invite) | {"from": invite.sender_name} for invite in invites.filter(recipient=user)],
        },
    }


def describe(invite: Invite) -> dict[str, object]:
    return {"to": invite.group.name if invite.group else "a room", "sent_at": invite.sent_at}


def forget(user: User) -> None:
    """Withdraw the notices that others have of the person. Their own rows are deleted with the account."""
    contacts.hide(Invite.objects.filter(sender=user))
    for claim in Claim.objects.filter(user=user, approved_at=None):
        notifications.withdraw_claim(claim)
