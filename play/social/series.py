"""Keeps one game by turns going for a group: the next starts when one ends, until people stop moving."""

from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from itertools import count, takewhile

from django.db import transaction
from django.utils import timezone

from accounts.models import User
from jobs import queue
from play import devices
from play.live import screening, turn_signals
from play.live.live_room import RoomClosed
from play.models import Evening, Group, Membership, Room, Series
from play.results.favourite_characters import favourite_of
from play.rooms import by_turns, gateway, groups, lifecycle
from play.rules import codec, names
from play.rules.base import MoveRefused, gettext_noop
from play.rules.room.events import Act, Join, Start
from play.rules.room.state import LIVE, MAX_NAME, Party
from play.social import members, notifications, schedule

MOVES_SEARCHED = 500
SUSPENSION_RETRY = timedelta(minutes=10)
Turns = Membership.Turns


def find(group: Group) -> Series | None:
    return Series.objects.filter(group=group).select_related("room").first()


def is_going(series: Series | None) -> bool:
    return bool(series and not series.stopped and series.room and not series.room.closed_at)


def has_game_under_way(series: Series | None) -> bool:
    room = series.room if series else None
    return bool(room and not room.closed_at and room.games.filter(ended_at=None).exists())


def start(*, group: Group, by: User, pace: str, site: str) -> None:
    """Seat the members who do not sit out in a new room, and start its first game. An idle room is closed for it.

    A series that was stopped, and whose last game is still under way, just goes on.
    """
    if is_going(series := find(group)):
        return
    if has_game_under_way(series):
        Series.objects.filter(group=group).update(stopped="")
        notifications.tell_members(group, "turns", gettext_noop("“%(group)s” goes on playing by turns."), but=by)
        return
    if old_room := groups.open_room_code(group):
        with suppress(RoomClosed):
            if gateway.get_state(old_room).phase == "playing":
                raise MoveRefused(gettext_noop("A game is under way in the group’s room. Let it end first."))
    if (code := open_room(group, by, pace, site, old_room)) and not deal(group, code):
        lifecycle.close(code)
        Series.objects.filter(group=group).update(stopped=Series.Stop.CANNOT_START)
        raise MoveRefused(gettext_noop("The group’s decks have too few cards. Choose more under Settings."))


@transaction.atomic
def open_room(group: Group, by: User, pace: str, site: str, old_room: str | None) -> str:
    """Open the series' room with its host in it. Returns its code, or "" if another request just has."""
    members.lock(group)
    if is_going(find(group)):
        return ""
    if schedule.next_occurrence(Evening.objects.filter(group=group).first(), timezone.now()):
        raise MoveRefused(gettext_noop("This group has an evening planned. Cancel that first."))
    setup = groups.restrict_sources(group.as_setup(), {group.owner_id, by.pk})
    setup = replace(setup, pace=pace, absent=(), minutes=0, black=False)
    players = members.of(group).exclude(turns=Turns.SITS_OUT)
    if (number := players.count()) < setup.seats[0]:
        message = gettext_noop("A game needs %(fewest)d members who want to play. Invite some more.")
        raise MoveRefused(message, fewest=setup.seats[0])
    if number > setup.capacity:
        setup = replace(setup, table_size=setup.seats[1])
    if old_room:
        lifecycle.close(old_room)
    watching = not players.filter(user=by).exists()
    who = devices.identify_account(by.pk)
    host = Join(who, groups.name_at_table(group, by), watching, cohost=True, character=favourite_of(who))
    code = lifecycle.open_room(
        site=site, setup=setup, host=host, circle=group.circle, classroom=group.classroom, group=group.name
    )
    group.memberships.filter(turns=Turns.SEATED).update(turns=Turns.WANTS_SEAT)
    Series.objects.update_or_create(group=group, defaults={"room": Room.objects.get(code=code), "stopped": ""})
    notifications.withdraw_news(group, under="turns")
    return code


def deal(group: Group, code: str) -> bool:
    """Bring the room's players up to date with the group's members, and start a game. Returns whether one is on."""
    party = gateway.get_state(code).party
    present = {member.user for member in party.members if not member.gone}
    group.memberships.filter(turns=Turns.SEATED, user__in=party.expelled).update(turns=Turns.WANTS_SEAT)
    # Whoever left the room, or was sent out of it, is not put back unasked.
    group.memberships.filter(turns=Turns.SEATED).exclude(user__in=present).update(turns=Turns.SITS_OUT)
    for membership in members.of(group).filter(turns=Turns.WANTS_SEAT):
        who = devices.identify_account(membership.user_id)
        with suppress(MoveRefused):  # the room's host has locked it, or keeps them out
            if membership.user_id in present:
                gateway.submit(code, Act(who, "sit"))
            else:
                name = screening.allowed_name(party, groups.name_at_table(group, membership.user))
                name = free_name(party, name, membership.user_id)
                party = gateway.submit(code, Join(who, name, character=favourite_of(who))).party
            group.memberships.filter(pk=membership.pk, turns=Turns.WANTS_SEAT).update(turns=Turns.SEATED)
    return by_turns.start_next_game(code) or gateway.get_state(code).phase == "playing"  # its host was quicker


def free_name(party: Party, name: str, user: int) -> str:
    """The name, with a number after it if somebody else in the room is called that already."""
    others = [member.name for member in party.members if member.user != user]
    tries = (f"{name[: MAX_NAME - 4]} {number}" if number > 1 else name for number in count(1))
    return next(free for free in tries if not any(names.alike(free, other) for other in others))


def after_game(*, code: str, circle: str, game: str, still_moving: bool) -> None:
    """Start the next game, or stop. A job calls this, and may do so twice."""
    group = Group.objects.filter(circle=circle).first()
    series = group and find(group)
    if not (group and series and series.room and series.room.code == code and is_going(series)):
        return
    if not groups.active_groups().contains(group):
        # Its owner is suspended. The room closes by itself in time, which ends these tries.
        later = timezone.now() + SUSPENSION_RETRY
        queue.enqueue(turn_signals.announce, at=later, room=series.room.pk, game=game, still_moving=still_moving)
        return
    with suppress(RoomClosed):
        room = gateway.get_state(code)
        if room.phase == "playing" or (room.tables and game != room.tables[0].key):
            return
        if not (still_moving and anybody_moved(series.room)):
            stop(group=group, reason=Series.Stop.IDLE)
        elif not deal(group, code):
            stop(group=group, reason=Series.Stop.CANNOT_START)


def anybody_moved(room: Room) -> bool:
    """Whether a person made a move in the room's latest game. A short one can end before everyone has missed a turn."""
    events = map(codec.loads, room.moves.order_by("-number").values_list("event", flat=True)[:MOVES_SEARCHED])
    return any(isinstance(event, Act) for event in takewhile(lambda event: not isinstance(event, Start), events))


@transaction.atomic
def stop(*, group: Group, reason: Series.Stop = Series.Stop.HOST, by: User | None = None) -> None:
    """Start no more games. One that is under way is played to its end."""
    if Series.objects.filter(group=group, stopped="").update(stopped=reason):
        message = gettext_noop("“%(group)s” will start no more games by turns until a host starts them again.")
        notifications.tell_members(group, "turns", message, but=by)


def make_way_for_evenings(group: Group) -> None:
    """Forget a series that has stopped, so that the group's next room is a live one. Raises while it is going."""
    if is_going(series := find(group)):
        raise MoveRefused(gettext_noop("This group plays by turns. Stop that first."))
    if series:
        if series.room and not has_game_under_way(series):
            lifecycle.close(series.room.code)
        series.delete()
        group.memberships.update(turns=Turns.WANTS_SEAT)
    if group.as_setup().by_turns:
        group.setup["pace"] = LIVE
        group.save(update_fields=["setup"])


def take_part(*, group: Group, user: User, plays: bool) -> None:
    """Ask for a seat from the next game on, or give up the seat and sit the games out."""
    if not members.of(group).filter(user=user).update(turns=Turns.WANTS_SEAT if plays else Turns.SITS_OUT):
        raise MoveRefused(gettext_noop("Join the group first."))
    if not plays and (series := find(group)) and series.room and is_going(series):
        members.unseat(series.room.code, user.pk)
