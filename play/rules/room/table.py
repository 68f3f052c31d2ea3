"""One game in a room: its players' moves, timeouts, arrivals and departures."""

from dataclasses import replace

from play.rules.base import CardFace, Move, MoveRefused, Pace, Wait, gettext_noop, stale_move_error
from play.rules.match import RoundRecord
from play.rules.room import clock, held_answers, side_play, turns
from play.rules.room.state import Member, Party, Table
from play.rules.side_play import VERDICT_VERBS


def advance(party: Party, table: Table, now: int) -> Table:
    """Play every step that needs no input, then set the clock for the next one that does."""
    table, passed = apply_time_limit(table, now), tuple[Table, ...]()
    if table.passed:
        table = replace(table, passed=())
    while not table.over:
        table = held_answers.settled(party, table, now) if table.held else table
        wait = clock.current_wait(party, table)
        if not (active := table.match.active).issuperset(wait.seats):
            idle = next(seat for seat in wait.seats if seat not in active)
            table = replace(table, game=party.setup.rules.default(table.game, idle, False))
        elif wait.pace is Pace.REVEAL and party.setup.by_turns:
            if turns.awaited_seats(table, wait) or table.unapproved:
                return clock.update_clock(party, table, wait, now)
            passed += (replace(table, passed=()),)
            table = replace(expire_wait(party, table, wait), passed=passed)
        elif wait.pace is Pace.REVEAL and table.ready and not table.unapproved and all_ready(party, table, now):
            table = expire_wait(party, table, wait)
        else:
            return clock.update_clock(party, table, wait, now)
    return replace(table, alarm=0, held=()) if table.alarm or table.held else table


def apply_time_limit(table: Table, now: int) -> Table:
    """Make the current round the last if the game's time limit has passed."""
    if not table.ends or table.over or (table.stopped or now) < table.ends:
        return table
    return replace(table.with_match(table.match.last_round()), ends=0)


def all_ready(party: Party, table: Table, now: int) -> bool:
    """Whether a reveal can end. It waits for anyone online, and for anyone who has only just gone offline."""
    for member in clock.not_ready(party, table):
        if member.via or now < clock.grace_deadline(member):
            return False
    return not party.paused and any(member.via for member in clock.seated_people(party, table))


def expire_wait(party: Party, table: Table, wait: Wait) -> Table:
    """End an optional wait. If the wait was for more players, end the game."""
    if wait is clock.QUORUM_WAIT:
        return end_early(party, table)
    if wait.pace is Pace.REVEAL and (table.bets or table.laughs):
        table = replace(table, bets=(), laughs=())
    if wait.final and wait.pace is Pace.REVEAL:
        table = table.with_match(table.match.with_those_back())
    return replace(table, game=party.setup.rules.expire(table.game), ready=(), thumbs=())


def end_early(party: Party, table: Table) -> Table:
    """End the game on the present scores. Nobody wins if nobody has scored, or if the first round is not over."""
    if table.over:
        return table
    match = table.match.with_those_back()
    played = match.round > 1 or party.setup.rules.record(table.game) is not None
    scored = any(player.won or player.lost for player in match.players)
    return table.with_match(match.ended(None if played and scored else ()))


def tick(party: Party, table: Table, now: int) -> Table:
    """Apply any of the table's deadlines that have passed."""
    if not table.alarm or now < table.alarm:
        return table
    if (extended := clock.extend_after_outage(table, now)) is not table:
        return extended
    table = apply_time_limit(table, now)
    wait = clock.current_wait(party, table)
    if table.clock.total and now >= table.clock.due:
        return time_out(party, table, wait)
    if wait.pace is Pace.REVEAL:
        return replace(table, alarm=0)  # a grace period has ended, so `advance` rechecks who is awaited
    for seat, due in clock.offline_deadlines(clock.seated_people(party, table), table.clock, wait):
        if now >= due:
            table = miss_turn(party, table, wait, seat)
    return table


def time_out(party: Party, table: Table, wait: Wait) -> Table:
    if wait.optional:
        return expire_wait(party, table, wait)
    for seat in wait.seats:
        table = miss_turn(party, table, wait, seat)
    return table


def miss_turn(party: Party, table: Table, wait: Wait, seat: int) -> Table:
    """Play the game's default move for a seat, and count a miss unless the wait was optional."""
    member, player = party.member(seat), table.match.player(seat)
    assert member
    assert player
    # The default is applied to a player who is not yet away, even if this is the miss that makes them so.
    table = replace(table, game=party.setup.rules.default(table.game, seat, member.online or party.setup.by_turns))
    return table if wait.optional else table.with_match(table.match.with_player(seat, misses=player.misses + 1))


def skip_prompt(table: Table, wait: Wait, seat: int) -> str:
    """The prompt id for the host's Skip button. It omits the wait's key if this seat may not know the progress."""
    step = wait.key if wait.privy is None or seat in wait.privy else table.match.prompt()
    return f"{step}.{table.skips}"


def may_skip(party: Party, table: Table, wait: Wait) -> bool:
    untimed = party.setup.timers == "off" and not party.setup.by_turns
    return untimed and wait.pace is not Pace.FIXED and not (party.paused or party.practice or table.unapproved)


def skip(party: Party, table: Table, seat: int, move: Move) -> Table:
    wait = clock.current_wait(party, table)
    if table.over or not may_skip(party, table, wait):
        raise stale_move_error()
    move.expect(skip_prompt(table, wait, seat))
    return replace(time_out(party, table, wait), skips=table.skips + 1)


def active_seat(table: Table, wait: Wait, seats: tuple[int, ...]) -> int | None:
    """The seat that a shared device is playing now, if any. A seat with a secret must be uncovered first."""
    awaited = [seat for seat in wait.seats if seat in seats]
    if wait.secret:
        return next((seat for seat in awaited if seat in table.clock.uncovered), None)
    return awaited[0] if awaited else None


def acting_seat(table: Table, wait: Wait, seats: tuple[int, ...], named_seat: str) -> int | None:
    """Which of a device's seats a move is for: its only one, the one that the form names, or the one it is playing."""
    named = seats[0] if len(seats) == 1 else next((seat for seat in seats if str(seat) == named_seat), None)
    return named or active_seat(table, wait, seats)


def act(party: Party, table: Table, held: tuple[Member, ...], named_seat: str, move: Move) -> Table:
    """Apply a move from a device that holds these members. `named_seat` says which of them made it, if the form did."""
    if move.verb in side_play.VERBS:
        return side_play.act(party, table, held, named_seat, move)
    seats = tuple([member.seat for member in held if member.seat in table.match.seated])
    if table.over or not seats:
        raise stale_move_error()
    if move.verb == "return":
        for seat in seats:
            table = clear_misses(table, seat)
        return table
    if move.verb == "cover":
        return set_covers(table, seats)
    if party.paused:
        raise MoveRefused(gettext_noop("The host has paused the game."))
    wait = clock.current_wait(party, table)
    if wait is clock.QUORUM_WAIT:
        raise MoveRefused(gettext_noop("The game is waiting for more players."))
    if party.setup.by_turns and len(seats) == 1:  # on a shared device, the next player has yet to look
        table = turns.with_rounds_seen(table, seats, table.match.round - (wait.pace is not Pace.REVEAL))
    if move.verb in ("ready", "up", "down"):
        return act_at_reveal(party, table, wait, seats, move)
    chosen = acting_seat(table, wait, seats, named_seat)
    if move.verb == "uncover" and chosen in wait.seats:
        move.expect(wait.key)
        return set_covers(table, seats, uncover=(chosen,))
    if move.verb in VERDICT_VERBS and chosen in table.ready:
        raise MoveRefused(gettext_noop("You are ready for the next round, so your verdict is closed."))
    if move.verb == "note" and party.setup.notes_off:
        raise MoveRefused(gettext_noop("Notes are off in this room."))
    if chosen is None:
        raise stale_move_error()
    return clear_misses(replace(table, game=party.setup.rules.apply(table.game, chosen, move)), chosen)


def set_covers(table: Table, seats: tuple[int, ...], uncover: tuple[int, ...] = ()) -> Table:
    """Cover a shared device's seats, except those in `uncover`."""
    uncovered = (*(seat for seat in table.clock.uncovered if seat not in seats), *uncover)
    if uncovered == table.clock.uncovered:
        return table
    return replace(table, clock=replace(table.clock, uncovered=uncovered))


def clear_misses(table: Table, seat: int) -> Table:
    player = table.match.player(seat)
    return table.with_match(table.match.with_player(seat, misses=0)) if player and player.misses else table


def act_at_reveal(party: Party, table: Table, wait: Wait, seats: tuple[int, ...], move: Move) -> Table:
    """Apply Ready, or a thumb up or down, at a reveal."""
    move.expect(table.match.prompt())
    if wait.pace is not Pace.REVEAL:
        raise stale_move_error()
    if move.verb == "ready":
        newly_ready = tuple([seat for seat in seats if seat not in table.ready])
        return replace(table, ready=table.ready + newly_ready) if newly_ready else table
    record = party.setup.rules.record(table.game)
    assert record
    faces = rateable_sides(record)
    face = faces[move.choice_index(len(faces))]
    others = tuple(thumb for thumb in table.thumbs if thumb[:2] != (seats[0], face))
    return replace(table, thumbs=(*others, (seats[0], face, move.verb == "up")))


def rateable_sides(record: RoundRecord) -> tuple[CardFace, ...]:
    """The sides that were answered this round, which players may rate."""
    return tuple(dict.fromkeys(asked.face for asked in record.asked if asked.answers))


def arrive(table: Table, seat: int) -> Table:
    """Restore a player who left during this round, or queue a newcomer for the next."""
    match = table.match
    if match.player(seat):
        return table.with_match(match.with_player(seat, gone=False, misses=0))
    return table.with_match(replace(match, latecomers=(*match.latecomers, seat)))


def depart(party: Party, table: Table, seat: int) -> Table:
    """Take a seat out of the game, and end the game if only computer players remain."""
    match = table.match
    if table.over or not match.player(seat):
        return table.with_match(replace(match, latecomers=tuple(late for late in match.latecomers if late != seat)))
    table = table.with_match(match.with_player(seat, gone=True))
    table = replace(table, game=party.setup.rules.default(table.game, seat, False))
    return table if clock.seated_people(party, table) else end_early(party, table)


def finished_round(party: Party, before: Table, after: Table) -> RoundRecord | None:
    """The record of the round whose reveal ended between these two states, if any."""
    record = None if before.over else party.setup.rules.record(before.game)
    if record and not after.over and after.match.round == record.round and party.setup.rules.record(after.game):
        return None
    return record
