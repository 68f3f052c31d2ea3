"""Saving a room as a group, meeting again, and the standings over all of its games."""

import contextlib
import json
from dataclasses import dataclass, replace
from functools import partial

from django.db import transaction
from django.db.models import Q, QuerySet

from accounts.models import User
from accounts.requests import Visitor
from play import models, moves, rooms
from play.live.room import Closed
from play.models.groups import MAX_NAME, stored
from play.rules import names
from play.rules.base import Refused, gettext_noop, typed
from play.rules.room.events import Hosts, Join, Regroup
from play.rules.room.state import Party, Setup

MOST_GROUPS = 50
MOST_COHOSTS = 20


@dataclass
class Standing:
    name: str
    games: int = 0
    wins: int = 0
    points: int = 0
    namesake: bool = False  # a guest whose name an account in the standings has too


def reachable() -> QuerySet[models.Group]:
    return models.Group.objects.filter(owner__is_active=True)


def hosted_by(user: Visitor) -> QuerySet[models.Group]:
    if not user.is_authenticated:
        return models.Group.objects.none()
    return reachable().filter(Q(owner=user) | Q(cohosts=user)).distinct().order_by("name")


def open_code(group: models.Group) -> str | None:
    found = models.Room.objects.filter(circle=group.circle, closed_at=None).order_by("pk")
    return found.values_list("code", flat=True).first()


def save(*, party: Party, owner: User, name: str) -> models.Group:
    """The games already played in the room become the group's first."""
    if models.Group.objects.filter(owner=owner).count() >= MOST_GROUPS:
        raise Refused(gettext_noop("You have %(most)d groups already. Delete one first."), most=MOST_GROUPS)
    details = {
        "name": typed(name, MAX_NAME),
        "owner": owner,
        "setup": stored(party.setup),
        "classroom": party.classroom,
    }
    group, _ = models.Group.objects.get_or_create(circle=rooms.circle_of(party.code), defaults=details)
    tell_room(group, group.name)
    return group


def tell_room(group: models.Group, name: str) -> None:
    """Give the group's open room its name and its hosts. The name is empty once the group is deleted."""
    if code := open_code(group):
        with contextlib.suppress(Closed):
            rooms.submit(code, Regroup(name))
            rooms.submit(code, Hosts(moves.group_hosts(group.circle)))


def meet(*, group: models.Group, host: Join, site: str) -> str:
    """The code of the group's room, which is opened if it has none."""
    if code := open_code(group):
        try:
            rooms.submit(code, host)
        except Closed:
            rooms.close(code)  # in case its row says otherwise
        else:
            return code
    setup = with_rights_of(group.as_setup(), {group.owner_id, host.who.user})
    own = rooms.open_room(
        site=site, setup=setup, host=host, circle=group.circle, classroom=group.classroom, group=group.name
    )
    if open_code(group) == own:
        return own
    # Another host opened one at the same moment.
    rooms.close(own)
    return meet(group=group, host=host, site=site)


def with_rights_of(setup: Setup, users: set[int]) -> Setup:
    """Anyone else's decks are read as a visitor would read them. They were lent for an evening, not for good."""
    sources = (s if s.chooser in users else replace(s, chooser=0, draft=False) for s in setup.sources)
    return replace(setup, sources=tuple(sources))


def rename(*, group: models.Group, name: str) -> None:
    group.name = typed(name, MAX_NAME)
    group.save(update_fields=["name"])
    tell_room(group, group.name)


def add_cohost(*, group: models.Group, username: str) -> None:
    person = User.objects.filter(username__iexact=username.replace("\0", "").strip(), is_active=True).first()
    if person is None:
        raise Refused(gettext_noop("Nobody has that username."))
    if group.cohosts.count() >= MOST_COHOSTS:
        raise Refused(gettext_noop("A group has at most %(most)d co-hosts."), most=MOST_COHOSTS)
    if person != group.owner:
        group.cohosts.add(person)
        tell_room(group, group.name)


def remove_cohost(*, group: models.Group, username: str) -> None:
    group.cohosts.remove(*(user for user in group.cohosts.all() if user.username == username))
    tell_room(group, group.name)


def forget_questions(*, group: models.Group) -> None:
    models.RoundResult.objects.filter(game__circle=group.circle).update(asked="")


def delete(*, group: models.Group) -> None:
    """Its games stay in their players' own lists."""
    group.delete()
    tell_room(group, "")


def games(group: models.Group) -> QuerySet[models.Game]:
    return models.Game.objects.filter(circle=group.circle, ended_at__isnull=False).order_by("-ended_at")


def standings(group: models.Group) -> list[Standing]:
    """An account has one row, under its latest name. A guest is known by their name, on any phone.

    Practice adds to nothing.
    """
    seats = models.Seat.objects.filter(game__in=games(group).filter(practice=False), bot=False).exclude(name="")
    rows = seats.order_by("game__ended_at", "number").values_list("game", "user", "name", "won", "score")
    table: dict[int | str, Standing] = {}
    counted = set()
    for game, user, name, won, score in rows:
        person = user or names.key(name)
        row = table.setdefault(person, Standing(name))
        # An account that left and came back under another name has two seats in that game.
        row.games += (person, game) not in counted
        row.name, row.wins, row.points = name, row.wins + won, row.points + score
        counted.add((person, game))
    for person, row in table.items():
        if isinstance(person, int) and (guest := table.get(names.key(row.name))):
            guest.namesake = True
    return sorted(table.values(), key=lambda row: (-row.wins, -row.points, row.games))


def download(user: User) -> dict[str, bytes]:
    hosted = [{"name": group.name, "link": group.get_absolute_url()} for group in hosted_by(user)]
    return {"groups.json": json.dumps(hosted, ensure_ascii=False, indent=2).encode()}


@transaction.atomic
def forget(user: User) -> None:
    """A group passes to a co-host if it has one."""
    for group in models.Group.objects.filter(owner=user):
        if heir := group.cohosts.order_by("-is_active", "pk").first():
            group.owner = heir
            group.save(update_fields=["owner"])
            group.cohosts.remove(heir)
        else:
            group.delete()
        transaction.on_commit(partial(tell_room, group, group.name if heir else ""))
