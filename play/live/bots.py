"""Schedules and chooses the moves of computer players, which are submitted like anybody's."""

import secrets
from typing import NamedTuple

from play.pools import Pool
from play.rules.base import CardFace
from play.rules.chance import Dice
from play.rules.room import clock
from play.rules.room.events import Act
from play.rules.room.frame import person_of
from play.rules.room.state import Identity, Member, Room, Table

DELAY_RANGE_MS = (1_500, 4_000)
# For a card with no range. It is the same for every card, since a computer may not know a card's side or deck.
DEFAULT_RANGE = (0, 40)


class BotTurn(NamedTuple):
    due: int
    bot: Member
    table: Table


def pending_turns(room: Room) -> list[BotTurn]:
    """Return a turn for each computer player that a running table is waiting for."""
    if not (bots := {member.seat: member for member in room.party.members if member.bot}):
        return []
    return [
        BotTurn(table.clock.woke + delay_ms(table, seat), bots[seat], table)
        for table in room.tables
        if not (table.over or table.stopped)
        for seat in clock.current_wait(room.party, table).seats
        if seat in bots
    ]


def delay_ms(table: Table, seat: int) -> int:
    """Return how long a computer player waits before moving. It is seeded, so every process gets the same."""
    return DELAY_RANGE_MS[0] + Dice(f"{table.key}/{table.clock.key}/{seat}").roll(DELAY_RANGE_MS[1] - DELAY_RANGE_MS[0])


def decide(room: Room, pool: Pool, turn: BotTurn) -> Act | None:
    """Choose a computer player's move from what its own seat can see."""
    rules, game, people = room.party.setup.rules, turn.table.game, {m.seat: person_of(m) for m in room.party.members}

    def ranges(face: CardFace) -> tuple[float, float]:
        low, high = pool[face].range or DEFAULT_RANGE
        return low, high

    view = rules.seat_views(game, people, rules.common_view(game, people))[turn.bot.seat]
    move = rules.decide(view, ranges, Dice(secrets.token_hex(8))) if rules.decide else None
    return move and Act(Identity(turn.bot.device), ":".join(move[:3]), move.text)
