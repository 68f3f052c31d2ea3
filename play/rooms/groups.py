"""Making a group, changing a group, and opening its next room."""

import contextlib
from dataclasses import replace

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from accounts.models import User
from accounts.request_types import Visitor
from play import models, pool_building
from play.live import dispatch
from play.live.live_room import RoomClosed
from play.models.groups import MAX_NAME, serialize_setup
from play.models.rooms import new_key
from play.rooms import gateway, lifecycle, lookup
from play.rules.base import MoveRefused, gettext_noop, require_text
from play.rules.room.events import Join, SetGroupName, SetHosts
from play.rules.room.state import Party, Setup

MAX_GROUPS = 50
MAX_COHOSTS = 20


def active_groups() -> QuerySet[models.Group]:
    return models.Group.objects.filter(owner__is_active=True)


def hosted_by(user: Visitor) -> QuerySet[models.Group]:
    if not user.is_authenticated:
        return models.Group.objects.none()
    return active_groups().filter(Q(owner=user) | Q(cohosts=user)).distinct().order_by("name")


def open_room_code(group: models.Group) -> str | None:
    found = models.Room.objects.filter(circle=group.circle, closed_at=None).order_by("pk")
    return found.values_list("code", flat=True).first()


def joined_or_hosted_by(user: Visitor) -> QuerySet[models.Group]:
    if not user.is_authenticated:
        return models.Group.objects.none()
    joined = models.Membership.objects.filter(user=user, removed=False).values("group")
    cohosted = models.Group.cohosts.through.objects.filter(user=user).values("group")
    return active_groups().filter(Q(owner=user) | Q(pk__in=joined) | Q(pk__in=cohosted)).order_by("name", "pk")


@transaction.atomic
def create(*, owner: User, name: str, setup: Setup, classroom: bool = False, circle: str = "") -> models.Group:
    """Make a group, with its owner as its first member. If `circle` has a group already, return that."""
    if models.Group.objects.filter(owner=owner).count() >= MAX_GROUPS:
        raise MoveRefused(gettext_noop("You have %(most)d groups already. Delete one first."), most=MAX_GROUPS)
    details = {
        "name": require_text(name, MAX_NAME),
        "owner": owner,
        "setup": serialize_setup(setup),
        "classroom": classroom,
    }
    group, created = models.Group.objects.get_or_create(circle=circle or new_key(), defaults=details)
    if created:
        group.memberships.create(user=owner)
    return group


def create_from_room(*, party: Party, owner: User, name: str) -> models.Group:
    """Save a room as a group. The games already played in it become the group's first."""
    circle = lookup.circle_of(party.code)
    group = create(owner=owner, name=name, setup=party.setup, classroom=party.classroom, circle=circle)
    sync_open_room(group, group.name)
    return group


def name_at_table(group: models.Group, user: User) -> str:
    """The name that an account last played under in the group, or else its own."""
    seats = models.Seat.objects.filter(game__circle=group.circle, game__practice=False, user=user)
    seat = seats.exclude(name="").last()
    return seat.name if seat else user.name


def sync_open_room(group: models.Group, name: str) -> None:
    """Send the group's name and hosts to its open room, if it has one. The name is empty once it is deleted."""
    if code := open_room_code(group):
        with contextlib.suppress(RoomClosed):
            gateway.submit(code, SetGroupName(name))
            gateway.submit(code, SetHosts(dispatch.group_hosts(group.circle)))


def get_or_open_room(*, group: models.Group, host: Join, site: str, hosting_open: bool = False) -> str:
    """Join `host` to the group's room, opening one if there is none, and return its code.

    With `hosting_open`, any player of a new room may take the hosting without waiting for `host`.
    """
    if code := open_room_code(group):
        try:
            gateway.submit(code, host)
        except RoomClosed:
            lifecycle.close(code)  # in case its row still says that it is open
        else:
            return code
    setup = restrict_sources(group.as_setup(), {group.owner_id, host.who.user})
    opened = lifecycle.open_room(
        site=site,
        setup=setup,
        host=host,
        circle=group.circle,
        classroom=group.classroom,
        group=group.name,
        hosting_open=hosting_open,
    )
    if open_room_code(group) == opened:
        return opened
    # Another host opened one at the same moment.
    lifecycle.close(opened)
    return get_or_open_room(group=group, host=host, site=site, hosting_open=hosting_open)


def restrict_sources(setup: Setup, users: set[int]) -> Setup:
    """Read the decks that were not chosen by one of `users` with a visitor's rights.

    Whoever chose such a deck lent their access to one room, not to the group's later rooms.
    """
    sources = (s if s.chooser in users else replace(s, chooser=0, draft=False) for s in setup.sources)
    return replace(setup, sources=tuple(sources))


def rename(*, group: models.Group, name: str) -> None:
    group.name = require_text(name, MAX_NAME)
    group.save(update_fields=["name"])
    revise_calendar_entry(group)
    sync_open_room(group, group.name)


def revise_calendar_entry(group: models.Group) -> None:
    """Have calendars take the entry again, since it holds the group's name and link."""
    models.Evening.objects.filter(group=group).update(sequence=F("sequence") + 1, changed_at=timezone.now())


def choose(*, group: models.Group, setup: Setup) -> None:
    """Set what the group's next room opens with. Raises `MoveRefused` if its cards are too many for a pool."""
    pool_building.count_supply(setup, group.circle)
    group.setup = serialize_setup(setup)
    group.save(update_fields=["setup"])


def add_cohost(*, group: models.Group, username: str) -> None:
    person = User.objects.filter(username__iexact=username.replace("\0", "").strip(), is_active=True).first()
    if person is None:
        raise MoveRefused(gettext_noop("Nobody has that username."))
    if group.cohosts.count() >= MAX_COHOSTS:
        raise MoveRefused(gettext_noop("A group has at most %(most)d co-hosts."), most=MAX_COHOSTS)
    if person != group.owner:
        group.cohosts.add(person)
        group.memberships.filter(user=person, removed=True).delete()
        sync_open_room(group, group.name)


def remove_cohost(*, group: models.Group, username: str) -> None:
    group.cohosts.remove(*(user for user in group.cohosts.all() if user.username == username))
    sync_open_room(group, group.name)


def forget_questions(*, group: models.Group) -> None:
    """Forget which sides the group has been asked, so that all count as fresh again."""
    models.RoundResult.objects.filter(game__circle=group.circle).update(asked="")


def delete(*, group: models.Group) -> None:
    """Delete a group. Its games stay in their players' own lists."""
    group.delete()
    sync_open_room(group, "")
