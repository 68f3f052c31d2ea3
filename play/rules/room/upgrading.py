"""Replaying moves that were stored under an earlier version of the rules.

Every version so far deals alike and names its prompts alike, so these rules can play an older move, and a running
game loses nothing. This module covers the cases in which they would answer it differently.
"""

from contextlib import suppress

from play.rules import names
from play.rules.base import MoveRefused, Pace, tidy
from play.rules.room import clock, host_handover, moves, table
from play.rules.room.events import Act, ClaimSeat, Event, Join, Tick
from play.rules.room.state import OFFLINE_GRACE_MS, Room
from play.rules.values import replace


def apply(room: Room, event: Event, now: int) -> Room:
    """The room after a move that version 1 accepted. One that these rules have to refuse is left out."""
    if isinstance(event, Tick):
        room = with_hosting_passed(room, now)
    with suppress(MoveRefused):
        if isinstance(event, Join) or (isinstance(event, Act) and event.move.startswith("companion")):
            room = with_arrival(room, event, now)
        else:
            room = moves.apply(room, event, now)
    if isinstance(event, ClaimSeat):  # version 1 let the seat's account go on playing it
        room = room.with_party(room.party.with_member(event.seat, moved=False))
    return skip_ready_reveals(room, now)


def with_hosting_passed(room: Room, now: int) -> Room:
    """Version 1 passed the hosting on between games too, and its later moves may be the new host's."""
    host, heirs = room.party.member(room.party.host), host_handover.successors(room.party)
    if host and host.plays and not host.via and heirs and now >= host.offline_since + OFFLINE_GRACE_MS:
        room = host_handover.hand_over(room, heirs[0])
    return room


def with_arrival(room: Room, event: Join | Act, now: int) -> Room:
    """Give an arrival the seat number that later moves name.

    Version 1 gave an earlier seat back only to the same name on the same device, so the others are set aside.
    """
    name, before = event.name if isinstance(event, Join) else event.text, room.party.members
    kept = [m for m in before if not m.gone or (m.device, names.key(m.name)) == (event.who.device, names.key(name))]
    room = room.with_party(replace(room.party, members=tuple(kept)))
    try:
        room = moves.apply(room, event, now)
    except MoveRefused:
        room = with_name_kept(room, event, name, now)
    members = {member.seat: member for member in (*before, *room.party.members)}
    return room.with_party(replace(room.party, members=tuple(members.values())))


def with_name_kept(room: Room, event: Join | Act, name: str, now: int) -> Room:
    """Seat someone whose name is now refused. Leaving them out would give every later arrival another seat number."""
    stand_in = f"#{room.party.seats_given + 1}#{now}"
    renamed = event._replace(name=stand_in) if isinstance(event, Join) else event._replace(text=stand_in)
    room = moves.apply(room, renamed, now)
    members = tuple(replace(m, name=tidy(name)) if m.name == stand_in else m for m in room.party.members)
    return room.with_party(replace(room.party, members=members, news=None))


def skip_ready_reveals(room: Room, now: int) -> Room:
    """Version 1 left a reveal as soon as everyone online was ready."""
    party = room.party
    for number, at in enumerate(room.tables, 1):
        if at.over or party.paused or not at.ready or any(member.via for member in clock.not_ready(party, at)):
            continue
        if (wait := clock.current_wait(party, at)).pace is Pace.REVEAL:
            room = room.with_table(number, table.advance(party, table.expire_wait(party, at, wait), now))
    return room
