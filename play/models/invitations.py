"""Invitations to rooms and groups, rematches, and whom a person accepts invitations from."""

from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from play.models.groups import Group
from play.models.results import Game
from play.models.rooms import Member, Room


class InviteQuerySet(models.QuerySet["Invite"]):
    def standing(self) -> "InviteQuerySet":
        """The unanswered invitations to rooms that are open and to groups that can be reached."""
        is_open = Q(room__isnull=False, room__closed_at=None) | Q(group__owner__is_active=True)
        seated = Exists(Member.objects.filter(room=OuterRef("room"), user=OuterRef("recipient")))
        return self.filter(is_open, ~seated, hidden=False, sender__is_active=True)


class Invite(models.Model):
    """One account's invitation of another, to a room or to a group."""

    sender = models.ForeignKey(User, models.CASCADE, related_name="+")
    sender_name = models.CharField(max_length=24)  # as the recipient is shown it
    recipient = models.ForeignKey(User, models.CASCADE, related_name="+")
    room = models.ForeignKey(Room, models.CASCADE, null=True, blank=True, related_name="invites")
    group = models.ForeignKey(Group, models.CASCADE, null=True, blank=True, related_name="invites")
    # Unwanted or answered. The row is kept, so that its sender can neither tell nor send it again.
    hidden = models.BooleanField(default=False)
    sent_at = models.DateTimeField(default=timezone.now)

    objects = InviteQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["sent_at"], condition=Q(group__isnull=False), name="group_invites_by_age")]
        constraints = [
            models.UniqueConstraint(fields=["room", "sender", "recipient"], name="one_invite_per_room"),
            models.UniqueConstraint(fields=["group", "sender", "recipient"], name="one_invite_per_group"),
            models.CheckConstraint(condition=Q(room=None) ^ Q(group=None), name="invite_to_room_or_group"),
        ]

    def __str__(self) -> str:
        return f"{self.sender_id}:{self.recipient_id}"

    @property
    def target(self) -> Room | Group:
        target = self.room or self.group
        assert target
        return target


class InvitePreference(models.Model):
    """Who may invite a person. Somebody with no row accepts `KNOWN`."""

    class Senders(models.TextChoices):
        KNOWN = "known", _("People I have played with, and members of my groups")
        GROUPS = "groups", _("Only members of my groups")
        NOBODY = "nobody", _("Nobody")

    user = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="+")
    senders = models.CharField(max_length=6, choices=Senders, default=Senders.KNOWN)

    def __str__(self) -> str:
        return self.senders


class Block(models.Model):
    """`user` gets no invitations from `blocked`, who is never told."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+", db_index=False)
    blocked = models.ForeignKey(User, models.CASCADE, related_name="+")
    name = models.CharField(max_length=24)  # as `user` knew them, since they may never have seen the account's own

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "blocked"], name="one_block_per_pair")]

    def __str__(self) -> str:
        return self.name


class Rematch(models.Model):
    """The room in which a finished game's players meet again."""

    game = models.OneToOneField(Game, models.CASCADE, primary_key=True, related_name="+")
    room = models.ForeignKey(Room, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return self.game_id
