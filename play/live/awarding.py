"""Brings a finished game's awards to its podium.

They are worked out from the stored rounds, as the recap's are, so a room's state need not carry its past rounds.
"""

from play.live.db_threads import database
from play.live.live_room import LiveRoom
from play.models import Game
from play.pools import Pool
from play.results import recaps
from play.rules.awards import Award
from play.rules.base import CardFace
from play.rules.room.events import SetAwards
from play.rules.room.state import Room, Table


def tables_due(room: Room) -> list[Table]:
    return [table for table in room.tables if table.awards is None and table.over]


def face_of(pool: Pool, key: str) -> CardFace | None:
    sides = ((CardFace(number, at), side) for number, card in enumerate(pool.cards) for at, side in enumerate(card))
    return next((face for face, side in sides if side.key == key), None)


def read_awards(table: Table, pool: Pool) -> tuple[Award, ...]:
    game = Game.objects.filter(pk=table.key, ended_at__isnull=False).first()
    if game is None:
        return ()
    seats, results = list(game.seats.order_by("number")), list(game.rounds.order_by("number"))
    awards = recaps.awards_of(game, seats, results, withdrawn=table.withdrawn)
    return tuple(award._replace(face=face_of(pool, award.side)) if award.side else award for award in awards)


async def submit_due(live: LiveRoom) -> None:
    for table in tables_due(live.state):
        awards = await database.read(read_awards, table, live.pool)
        # If a name or an answer was taken out meanwhile, the table is still due, and is read again.
        if any(table is present for present in live.state.tables):
            await live.submit(SetAwards(table.key, awards))
