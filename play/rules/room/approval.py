"""The host's approval of typed answers. A game knows nothing of it: the room holds the move, and plays it later."""

from dataclasses import replace

from play.rules.base import STRUCK, Move, MoveRefused, clean_typed_text, gettext_noop
from play.rules.room import clock, held_answers, table
from play.rules.room.state import HeldAnswer, Member, Party, Room, Table

HEAD_START_MS = 3_000  # that the others get on a playing host, who has read the answer first
LEAST_TO_REWRITE_MS = 20_000


def act(
    party: Party, before: Table, held: tuple[Member, ...], named_seat: str, move: Move, *, now: int, tapped: bool
) -> Table:
    """Apply a player's move in a room that approves answers, unless it is a typed answer, which is held."""
    after = table.act(party, before, held, named_seat, move)
    if after.game is before.game:
        return after
    seats = tuple(member.seat for member in held if member.seat in before.match.seated)
    seat = table.acting_seat(before, clock.current_wait(party, before), seats, named_seat)
    if move.verb == "grab" and party.host in seats and (before.unapproved or now < before.approved + HEAD_START_MS):
        raise MoveRefused(gettext_noop("You read the answer first, so the others get three seconds’ start."))
    earlier = [it for it in before.held if (it.seat, *it.move[1:3]) == (seat, move.prompt, move.choice)]
    others = tuple(it for it in before.held if it not in earlier)
    if tapped or seat in (None, party.host) or not party.setup.rules.question_for(before.game, move):
        return replace(after, held=others)
    assert seat
    move = move._replace(text=clean_typed_text(move.text))
    waiting = next((it for it in earlier if not it.returned), None)
    if waiting and waiting.move == move:
        return before
    answer = HeldAnswer(before.answers_held + 1, seat, move, waiting.since if waiting else now)
    after = replace(after, game=before.game, held=(*others, answer), answers_held=answer.number)
    return table.clear_misses(after, seat)


def prompt_of(game_table: Table, answer: HeldAnswer) -> str:
    return f"{game_table.match.number}.{answer.number}"


def decide(room: Room, move: Move, now: int) -> Room:
    """Apply the host's `approve` or `reject`. Its choice is the table. It works during a pause, too."""
    for number, game_table in enumerate(room.tables, 1):
        for answer in game_table.unapproved:
            if (move.prompt, move.choice) == (prompt_of(game_table, answer), str(number)):
                if move.verb == "reject":
                    return room.with_table(number, returned(game_table, answer))
                return room.with_table(number, replace(played(room.party, game_table, answer), approved=now))
    raise MoveRefused(gettext_noop("That answer is no longer waiting for you."))


def played(party: Party, game_table: Table, answer: HeldAnswer) -> Table:
    game = held_answers.game_with(party, game_table.game, answer) or game_table.game
    return replace(game_table, game=game, held=tuple(it for it in game_table.held if it.number != answer.number))


def returned(game_table: Table, answer: HeldAnswer) -> Table:
    """Send an answer back to its writer, whose clock goes on from where it stopped, with time enough for another."""
    held = tuple(it._replace(returned=True) if it is answer else it for it in game_table.held)
    due = max(game_table.clock.due, game_table.stopped and game_table.stopped + LEAST_TO_REWRITE_MS)
    return replace(game_table, held=held, clock=replace(game_table.clock, due=due))


def switch(room: Room, *, on: bool) -> Room:
    """Turn approval on or off. Turning it off lets through whatever is waiting."""
    party = replace(room.party, setup=replace(room.party.setup, approve_answers=on))
    if party == room.party:
        return room
    for number, game_table in enumerate(room.tables, 1):
        for answer in game_table.unapproved:
            game_table = played(party, game_table, answer)
        room = room.with_table(number, replace(game_table, held=()))
    return room.with_party(party)


def restarted(game_table: Table) -> Table:
    """After an outage, the host's time for each answer starts afresh."""
    held = tuple(answer._replace(since=0) for answer in game_table.held)
    return replace(game_table, held=held) if held else game_table


def deadline(room: Room) -> int:
    dues = (held_answers.first_deadline(room.party, game_table) for game_table in room.tables if game_table.held)
    return min(filter(None, dues), default=0)


def tick(room: Room, now: int) -> Room:
    """Go on without the answers that the host has not read in time. They count as given, and are never shown."""
    for number, game_table in enumerate(room.tables if room.party.setup.approve_answers else (), 1):
        for answer in game_table.unapproved:
            if 0 < held_answers.deadline(room.party, answer) <= now:
                game_table = played(room.party, game_table, answer._replace(move=answer.move._replace(text=STRUCK)))
                room = room.with_table(number, game_table)
    return room
