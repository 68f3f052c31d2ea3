"""What a room adds to a game by turns: nudges, the reveals that each player has seen, and the end of a long pause.

Its deadlines are in `clock.py`, with those of live games.
"""

from dataclasses import replace

from play.rules.base import Move, MoveRefused, Pace, Wait, gettext_noop, stale_move_error
from play.rules.room import clock
from play.rules.room.state import HOUR_MS, Party, Room, Table

VERBS = frozenset({"nudge", "seen"})
LONGEST_PAUSE_MS = 14 * 24 * HOUR_MS  # nobody can take over from a host who has paused and gone


def without_presence(party: Party) -> Party:
    """Forget who is online, for a room that has changed to playing by turns."""
    members = tuple(replace(member, via="") for member in party.members)
    return replace(party, members=members, absent_host=0, hosting_open=False)


def awaited_seats(table: Table, wait: Wait) -> tuple[int, ...]:
    return tuple([seat for seat in wait.seats if wait.pace is not Pace.REVEAL or seat not in table.ready])


def is_privy(wait: Wait, seats: tuple[int, ...]) -> bool:
    """Whether a device with these seats may know the step, its deadline and who is awaited."""
    return wait.privy is None or (bool(seats) and set(seats) <= set(wait.privy))


def act(party: Party, table: Table, seats: tuple[int, ...], move: Move) -> Table:
    """Apply one of `VERBS`, from a device that holds these seats."""
    if not party.setup.by_turns:
        raise stale_move_error()
    if move.verb == "nudge":
        return nudge(party, table, seats, move)
    move.expect(str(table.match.number))
    return with_rounds_seen(table, seats, move.choice_index(finished_rounds(table) + 1))


# Nudges


def nudge_prompt(party: Party, table: Table, seats: tuple[int, ...]) -> str:
    """The prompt of this device's Nudge button, or "" if it has nobody to nudge.

    Whoever may not know the step gets one nudge for the whole round, so that its coming back tells them nothing.
    """
    wait = clock.current_wait(party, table)
    if table.over or party.paused or table.match.seated.isdisjoint(seats):
        return ""
    awaited = awaited_seats(table, wait)
    if not set(awaited).isdisjoint(seats):
        return ""
    if not is_privy(wait, seats):
        return table.match.prompt("any")
    return wait.key if any(member.seat in awaited for member in clock.seated_people(party, table)) else ""


def nudge(party: Party, table: Table, seats: tuple[int, ...], move: Move) -> Table:
    if not (prompt := nudge_prompt(party, table, seats)):
        raise stale_move_error()
    move.expect(prompt)
    if prompt in table.nudged:
        raise MoveRefused(gettext_noop("They have been nudged already."))
    this_round = [key for key in table.nudged if key.startswith(table.match.prompt(""))]
    return replace(table, nudged=tuple(dict.fromkeys((*this_round, prompt, clock.current_wait(party, table).key))))


# Reveals


def finished_rounds(table: Table) -> int:
    return table.match.round - (not table.over)


def rounds_seen(table: Table, seats: tuple[int, ...]) -> int:
    """The last round whose reveal a device with these seats has seen."""
    seen = dict(table.seen)
    return min(seen.get(seat, 0) for seat in seats)


def with_rounds_seen(table: Table, seats: tuple[int, ...], round: int) -> Table:
    if rounds_seen(table, seats) >= round:
        return table
    return replace(table, seen=tuple(sorted((dict(table.seen) | dict.fromkeys(seats, round)).items())))


# Pauses


def pause_deadline(room: Room) -> int:
    """When a paused game by turns goes on by itself, or 0."""
    if not (room.party.paused and room.party.setup.by_turns):
        return 0
    return max((table.stopped + LONGEST_PAUSE_MS for table in room.tables if not table.over), default=0)


def tick(room: Room, now: int) -> Room:
    if not 0 < pause_deadline(room) <= now:
        return room
    news = gettext_noop("The game was paused for two weeks, so it goes on.")
    return room.with_party(replace(room.party, paused=False).with_news(news))
