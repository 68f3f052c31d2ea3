"""When computer players move. Like people, they only submit moves."""

import secrets
from typing import NamedTuple

from play.pools import Pool
from play.rules.base import Face
from play.rules.chance import Dice
from play.rules.room import clock
from play.rules.room.events import Act
from play.rules.room.frame import person
from play.rules.room.state import Member, Room, Table, Who

PAUSE = (1_500, 4_000)
# Stands in for a missing range. It is the same for every card, since a computer may not know a card's side or deck.
USUAL_RANGE = (0, 40)


class Turn(NamedTuple):
    due: int
    bot: Member
    table: Table


def turns(room: Room) -> list[Turn]:
    if not (bots := {member.seat: member for member in room.party.members if member.bot}):
        return []
    return [
        Turn(table.clock.woke + pause(table, seat), bots[seat], table)
        for table in room.tables
        if not (table.over or table.stopped)
        for seat in clock.waiting(room.party, table).seats
        if seat in bots
    ]


def pause(table: Table, seat: int) -> int:
    return PAUSE[0] + Dice(f"{table.key}/{table.clock.key}/{seat}").roll(PAUSE[1] - PAUSE[0])


def decide(room: Room, pool: Pool, turn: Turn) -> Act | None:
    rules, game, people = room.party.setup.rules, turn.table.game, {m.seat: person(m) for m in room.party.members}

    def ranges(face: Face) -> tuple[float, float]:
        low, high = pool[face].range or USUAL_RANGE
        return low, high

    view = rules.seat_views(game, people, rules.common_view(game, people))[turn.bot.seat]
    move = rules.decide(view, ranges, Dice(secrets.token_hex(8))) if rules.decide else None
    return move and Act(Who(turn.bot.device), ":".join(move[:3]), move.text)
