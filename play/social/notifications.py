"""Tells members and invited people, from jobs, so that a request does the same work for a group of any size.

A notice may leave the site by mail, so its link holds no room's code or group's link, and works only when signed in.
"""

from collections.abc import Iterable
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils import timezone
from django_tasks import task

from accounts import notices
from accounts.models import Notice, NoticeKind, User
from jobs import queue
from play.live import turn_notices
from play.models import Claim, Group, Invite, Room
from play.rooms import groups
from play.rules.base import gettext_noop

ROOM_NEWS_LIFETIME = timedelta(hours=12)


def topic_of(target: Room | Group) -> str:
    return turn_notices.about(target.pk) if isinstance(target, Room) else f"group:{target.pk}"


def tell_members(
    group: Group,
    topic: str,
    message: str,
    *,
    but: User | None = None,
    when: datetime | None = None,
    until: datetime | None = None,
) -> None:
    """Tell the members, in place of the news on this topic and on those under it, such as "evening:2027-01-08".

    `message` may name `%(group)s` and `%(when)s`.
    """
    queue.enqueue(
        send_news,
        group=group.pk,
        topic=topic,
        message=message,
        but=but and but.pk,
        when=when and when.isoformat(),
        until=until and until.isoformat(),
        made=timezone.now().isoformat(),  # so that a change that is undone and made again is a job of its own
    )


@task(queue_name=queue.GAMES)
def send_news(
    *, group: int, topic: str, message: str, but: int | None, when: str | None, until: str | None, made: str
) -> None:
    if found := groups.active_groups().filter(pk=group).first():
        withdraw_news(found, under=f"{topic}:")
        about, expires_at = f"{topic_of(found)}:{topic}", datetime.fromisoformat(until) if until else None
        if author := User.objects.filter(pk=but or 0).first():
            notices.withdraw(about=about, user=author)
        params = {"when": datetime.fromisoformat(when)} if when else {}
        tell_each(found, other_members(found, but), message, about, expires_at, **params)


def tell_room_is_open(group: Group, code: str, *, but: User) -> None:
    queue.enqueue(send_room_is_open, group=group.pk, room=Room.objects.get(code=code).pk, but=but.pk)


@task(queue_name=queue.GAMES)
def send_room_is_open(*, group: int, room: int, but: int) -> None:
    found, opened = (
        groups.active_groups().filter(pk=group).first(),
        Room.objects.filter(pk=room, closed_at=None).first(),
    )
    if found and opened:
        absent = other_members(found, but).exclude(pk__in=opened.members.values("user"))
        message = gettext_noop("The room of “%(group)s” is open.")
        tell_each(found, absent, message, topic_of(opened), opened.opened_at + ROOM_NEWS_LIFETIME)


def tell_hosts_of_claim(claim: Claim) -> None:
    group, message = claim.group, gettext_noop("Somebody in “%(group)s” says that a guest’s games were theirs.")
    hosts = other_members(group, claim.user_id).filter(Q(pk=group.owner_id) | Q(pk__in=group.cohosts.all()))
    tell_each(group, hosts, message, claim_topic(claim), None)


def claim_topic(claim: Claim) -> str:
    return f"group:{claim.group_id}:claim:{claim.pk}"


def other_members(group: Group, but: int | None) -> QuerySet[User]:
    members = group.memberships.filter(removed=False).values("user")
    return User.objects.filter(pk__in=members, is_active=True).exclude(pk=but or 0)


def tell_each(
    group: Group, users: Iterable[User], message: str, about: str, until: datetime | None, **params: datetime
) -> None:
    url = reverse("play:own_group", args=[group.pk])
    for user in users:
        notices.tell(
            user=user,
            kind=NoticeKind.GROUP,
            message=message,
            url=url,
            about=about,
            expires_at=until,
            group=group.name,
            **params,
        )


def withdraw_news(group: Group, *, user: User | None = None, under: str = "") -> None:
    """Withdraw the group's news from one person or from all, or only the topics that start with `under`."""
    readers = [user] if user else group.memberships.values("user")
    news = Notice.objects.filter(user__in=readers, about__startswith=f"{topic_of(group)}:{under}")
    for about in set(news.values_list("about", flat=True)):
        notices.withdraw(about=about, user=user)


def tell_invited(sender: User, target: Room | Group, recipients: list[int], *, rematch: bool) -> None:
    room, group = (target.pk, None) if isinstance(target, Room) else (None, target.pk)
    queue.enqueue(send_invitations, user=sender.pk, recipients=recipients, rematch=rematch, room=room, group=group)


@task(queue_name=queue.GAMES)
def send_invitations(*, user: int, recipients: list[int], rematch: bool, room: int | None, group: int | None) -> None:
    for recipient in recipients:
        with transaction.atomic():
            standing = Invite.objects.standing().filter(sender=user, recipient=recipient, room=room, group=group)
            if invite := standing.select_related("recipient", "room", "group").first():
                send_invitation(invite, rematch=rematch)


def send_invitation(invite: Invite, *, rematch: bool) -> None:
    if invite.group:
        message = gettext_noop("%(name)s invites you to join “%(group)s”.")
    elif rematch:
        message = gettext_noop("%(name)s offers a rematch.")
    else:
        message = gettext_noop("%(name)s invites you to a game.")
    notices.tell(
        user=invite.recipient,
        kind=NoticeKind.INVITATION,
        message=message,
        url=reverse("play:invitations"),
        about=topic_of(invite.target),
        name=invite.sender_name,
        group=invite.group.name if invite.group else "",
    )


def withdraw_invitation(target: Room | Group, *, user: User | None = None) -> None:
    notices.withdraw(about=topic_of(target), user=user, kind=NoticeKind.INVITATION)


def mark_read(user: User, *, url: str) -> None:
    """Mark the notices that lead to this page as read, since the person has come to it."""
    for about in set(Notice.objects.unread().filter(user=user, url=url).values_list("about", flat=True)):
        notices.mark_read(user=user, about=about, but=NoticeKind.TURN)


def withdraw_claim(claim: Claim) -> None:
    notices.withdraw(about=claim_topic(claim))
