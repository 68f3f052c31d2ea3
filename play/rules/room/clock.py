"""A table's timers. The game says what it is waiting for, and this module sets the deadlines."""

from collections import Counter
from dataclasses import replace

from play.rules.base import Pace, Wait
from play.rules.room import held_answers
from play.rules.room.state import HOUR_MS, OFFLINE_GRACE_MS, STEP_MS, Clock, Member, Party, Table

RELAXED_MS = {Pace.ACT: 60_000, Pace.BRIEF: 20_000, Pace.REVEAL: 20_000}
TIME_FACTORS = {"relaxed": 1, "brisk": 0.5, "off": 0}
QUORUM_WAIT = Wait("quorum", pace=Pace.FIXED, millis=120_000, optional=True, interrupts=True)
# A resumed clock has at least this long left, so that phones can reconnect and players can catch up.
MIN_REMAINING_MS = 5_000
# By turns, a tick that is later than this shows that the server was down, and so that nobody could move.
OUTAGE_MS = 2 * HOUR_MS


def current_wait(party: Party, table: Table) -> Wait:
    """What the table is waiting for: the game's next step, or more players if it has too few."""
    wait = party.setup.rules.waiting(table.game)
    return wait if wait.final or table.match.has_quorum else QUORUM_WAIT


def seated_people(party: Party, table: Table) -> list[Member]:
    """The members who play at this table, without the computer players."""
    seats = table.match.seated
    return [member for member in party.members if member.seat in seats and not member.bot]


def time_limit_ms(party: Party, people: list[Member], wait: Wait) -> int:
    """The time allowed for a wait, or 0 for no limit."""
    if party.setup.by_turns:
        return STEP_MS[party.setup.pace]
    if wait.pace is Pace.FIXED:
        return wait.millis
    millis = int(RELAXED_MS[wait.pace] * TIME_FACTORS[party.setup.timers]) * (1 + wait.long)
    devices = [member.device for member in people]
    if len(set(devices)) == len(devices):
        return millis
    awaited_per_device = Counter(m.device for m in people if m.seat in wait.seats and devices.count(m.device) > 1)
    # A shared device has to be passed to each of its awaited seats in turn.
    return millis * (1 + max(awaited_per_device.values(), default=0))


def least_remaining_ms(table: Table) -> int:
    """The time that a clock has left, at the least, when it resumes. By turns, that is a quarter of a step."""
    return table.clock.total // 4 if table.match.by_turns else MIN_REMAINING_MS


def update_clock(party: Party, table: Table, wait: Wait, now: int) -> Table:
    """Start, stop or resume the table's clock for this wait, and set `alarm` to its earliest deadline."""
    people, by_turns = seated_people(party, table), party.setup.by_turns
    halted = party.paused or not (by_turns or any(member.via for member in people))
    # The time that the host takes over an answer is not its writer's.
    halted = halted or bool(table.held and held_answers.stop_the_clock(table, wait))
    if halted and not table.stopped:
        table = replace(table, stopped=now)
    elif table.stopped and not halted:
        table = replace(postpone(table, now - table.stopped, now), stopped=0)
    clock, parked, moment = table.clock, table.parked, table.stopped or now
    if clock.key != wait.key:
        lefts = [(old, max(left, least_remaining_ms(table)) if by_turns else left) for old, left in parked]
        resumed = [replace(old, due=moment + left, woke=moment) for old, left in lefts if old.key == wait.key]
        others = tuple(pair for pair in parked if pair[0].key != wait.key)
        # A shared device may change hands during an interruption, so the interrupted clock's seats are covered again.
        parked = (*others, (replace(clock, uncovered=()), clock.due - moment)) if wait.interrupts else ()
        total = time_limit_ms(party, people, wait)
        clock = resumed[0] if resumed else Clock(wait.key, total, moment + total, moment)
    deadlines = [clock.due] * bool(clock.total)
    if not by_turns:
        deadlines += [due for _, due in offline_deadlines(people, clock, wait)]
    if wait.pace is Pace.REVEAL and table.ready and not by_turns:
        deadlines += [due for m in not_ready(party, table) if not m.via and (due := grace_deadline(m)) > now]
    alarm = 0 if table.stopped else min(deadlines, default=0)
    if clock is table.clock and alarm == table.alarm:
        return table
    return replace(table, clock=clock, parked=parked, alarm=alarm)


def offline_deadlines(people: list[Member], clock: Clock, wait: Wait) -> list[tuple[int, int]]:
    """(seat, deadline) for each awaited seat that is offline. At the deadline the game goes on without it."""
    return [
        (m.seat, max(clock.woke, m.offline_since) + OFFLINE_GRACE_MS)
        for m in people
        if not m.via and m.seat in wait.seats
    ]


def not_ready(party: Party, table: Table) -> list[Member]:
    """The active players who have not yet pressed Ready at a reveal, without the computer players."""
    seats = table.match.active.difference(table.ready)
    return [member for member in party.members if member.seat in seats and not member.bot]


def grace_deadline(member: Member) -> int:
    """When a reveal stops waiting for someone who is offline."""
    return member.offline_since + OFFLINE_GRACE_MS


def postpone(table: Table, millis: int, now: int) -> Table:
    """Extend the clock and the game's time limit by `millis`."""
    left = min(max(table.clock.due + millis - now, least_remaining_ms(table)), table.clock.total)
    clock = replace(table.clock, due=now + left, woke=now)
    return replace(table, clock=clock, ends=table.ends and table.ends + millis)


def make_up_downtime(table: Table, start: int, end: int, now: int) -> Table:
    """Give a running clock back the time that it lost to an outage from `start` to `end`."""
    lost = end - max(start, table.clock.woke)
    if table.stopped or table.over or lost <= 0:
        return table
    return postpone(table, lost, now)


def extend_after_outage(table: Table, now: int) -> Table:
    """By turns, put back a deadline that passed long ago, unless that has been done already."""
    if not table.match.by_turns or table.clock.extended or now - table.clock.due <= OUTAGE_MS:
        return table
    return replace(table, clock=replace(table.clock, due=now + least_remaining_ms(table), woke=now, extended=True))


def stop_if_empty(party: Party, table: Table, since: int) -> Table:
    """Stop the clock, backdated to `since`, if none of the table's players is online."""
    if table.stopped or table.over or any(member.via for member in seated_people(party, table)):
        return table
    return replace(table, stopped=max(since, table.clock.woke))
