"""The typed answers that a table holds back for the host: which still count, and how long the host has for each."""

from dataclasses import replace
from typing import Any

from play.rules.base import MoveRefused, Pace, Wait
from play.rules.room.state import OFFLINE_GRACE_MS, STEP_MS, HeldAnswer, Party, Table

APPROVAL_MS = 60_000


def game_with(party: Party, game: Any, answer: HeldAnswer) -> Any | None:
    """The game once this answer is given, or None if it has moved on."""
    try:
        return party.setup.rules.apply(game, answer.seat, answer.move)
    except MoveRefused:
        return None


def settled(party: Party, table: Table, now: int) -> Table:
    """Drop the answers that the game has moved on from. The host's time starts afresh after a pause or an outage."""
    seated = () if table.over else table.match.seated
    halted = party.paused or not (party.setup.by_turns or any(m.via for m in party.members if m.seat in seated))
    held = tuple(
        answer._replace(since=0 if halted else answer.since or now)
        for answer in table.held
        if answer.seat in seated and game_with(party, table.game, answer)
    )
    return table if held == table.held else replace(table, held=held)


def stop_the_clock(table: Table, wait: Wait) -> bool:
    """Whether the game's present step waits for an answer that the host has yet to read."""
    return any(wait.pace is Pace.REVEAL or answer.seat in wait.seats for answer in table.unapproved)


def has_answered_all(party: Party, table: Table, seats: tuple[int, ...]) -> bool:
    """Whether the present step would end if these seats' answers were approved."""
    waiting = party.setup.rules.waiting
    return waiting(game_ahead(party, table, seats)).key != waiting(table.game).key


def game_ahead(party: Party, table: Table, seats: tuple[int, ...]) -> Any:
    """The game as it would be if these seats' answers were approved."""
    game = table.game
    for answer in table.unapproved:
        game = (game_with(party, game, answer) if answer.seat in seats else None) or game
    return game


def time_limit_ms(party: Party) -> int:
    return STEP_MS.get(party.setup.pace, APPROVAL_MS)


def deadline(party: Party, answer: HeldAnswer) -> int:
    """When the game goes on without the host's word, or 0. This runs even with timers off."""
    if answer.returned or not answer.since:
        return 0
    due, host = answer.since + time_limit_ms(party), party.member(party.host)
    if host and not host.online and not party.setup.by_turns:
        return min(due, max(answer.since, host.offline_since) + OFFLINE_GRACE_MS)
    return due


def first_deadline(party: Party, table: Table) -> int:
    return min(filter(None, (deadline(party, answer) for answer in table.held)), default=0)
