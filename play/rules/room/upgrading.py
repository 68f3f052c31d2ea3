"""Replaying moves that were stored under an earlier version of the rules.

Every version so far deals the same cards and uses the same prompt ids, so the present rules can replay an older move,
and a running game loses nothing. This module covers the cases in which the result would differ.
"""

from contextlib import suppress
from dataclasses import replace

from play.rules import names
from play.rules.base import MoveRefused, Pace, clean_typed_text
from play.rules.room import clock, host_handover, moves, table
from play.rules.room.events import Act, ClaimSeat, Event, Join, Tick
from play.rules.room.state import OFFLINE_GRACE_MS, Room


def apply(room: Room, event: Event, now: int) -> Room:
    """Return the room after an event that version 1 accepted. An event that the present rules refuse is skipped."""
    if isinstance(event, Tick):
        room = with_hosting_passed(room, now)
    with suppress(MoveRefused):
        if isinstance(event, Join) or (isinstance(event, Act) and event.move.startswith("companion")):
            room = with_arrival(room, event, now)
        else:
            room = moves.apply(room, event, now)
    if isinstance(event, ClaimSeat):  # version 1 let the seat's account go on playing it
        room = room.with_party(room.party.with_member(event.seat, moved=False))
    return skip_ready_reveals(with_short_reveals(room, now), now)


def with_hosting_passed(room: Room, now: int) -> Room:
    """Replace an offline host as version 1 did, even between games, since later moves may be the new host's."""
    host, heirs = room.party.member(room.party.host), host_handover.successors(room.party)
    if host and host.plays and not host.via and heirs and now >= host.offline_since + OFFLINE_GRACE_MS:
        room = host_handover.hand_over(room, heirs[0])
    return room


def with_arrival(room: Room, event: Join | Act, now: int) -> Room:
    """Replay a join so that it gets the seat number that later moves refer to.

    Version 1 gave an earlier seat back only to the same name on the same device, so other departed members are hidden
    while the event is applied.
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
    """Seat someone whose name the present rules refuse. Skipping them would shift every later seat number."""
    placeholder = f"#{room.party.seats_given + 1}#{now}"
    renamed = event._replace(name=placeholder) if isinstance(event, Join) else event._replace(text=placeholder)
    room = moves.apply(room, renamed, now)
    members = tuple(replace(m, name=clean_typed_text(name)) if m.name == placeholder else m for m in room.party.members)
    return room.with_party(replace(room.party, members=members, news=None))


def with_short_reveals(room: Room, now: int) -> Room:
    """Halve the timer of a reveal that has just begun with time for a verdict, which version 1 did not give."""
    party = room.party
    for number, game_table in enumerate(room.tables, 1):
        running = game_table.clock
        if game_table.over or not running.total or not (wait := clock.current_wait(party, game_table)).long:
            continue
        if running.total == clock.time_limit_ms(party, clock.seated_people(party, game_table), wait):
            short = replace(running, total=running.total // 2, due=running.due - running.total // 2)
            room = room.with_table(number, clock.update_clock(party, replace(game_table, clock=short), wait, now))
    return room


def skip_ready_reveals(room: Room, now: int) -> Room:
    """End each reveal at which everyone online is ready, as version 1 did."""
    party = room.party
    for number, game_table in enumerate(room.tables, 1):
        if (
            game_table.over
            or party.paused
            or not game_table.ready
            or any(member.via for member in clock.not_ready(party, game_table))
        ):
            continue
        if (wait := clock.current_wait(party, game_table)).pace is Pace.REVEAL:
            room = room.with_table(number, table.advance(party, table.expire_wait(party, game_table, wait), now))
    return room
