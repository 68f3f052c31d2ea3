"""Announces the end of a game by turns, from a job, to whatever in the layers above wants to know."""

from datetime import timedelta

from django.dispatch import Signal
from django.utils import timezone
from django_tasks import task

from jobs import queue
from play import models
from play.rules.room.state import Room

# Sent with `code`, `circle`, `game` (its first table's key) and `still_moving`. A job that fails sends it again.
game_ended = Signal()
PODIUM_TIME = timedelta(minutes=2)  # for whoever made the last move, before a group's next game replaces it


def announce_later(room_id: int, room: Room, *, stopped_by_host: bool) -> None:
    matches = [table.match for table in room.tables]
    played_out = any(match.has_quorum and not all(player.misses for player in match.players) for match in matches)
    still_moving = played_out and not stopped_by_host
    at = timezone.now() + PODIUM_TIME if still_moving else None
    queue.enqueue(announce, at=at, room=room_id, game=room.tables[0].key, still_moving=still_moving)


@task(queue_name=queue.GAMES)
def announce(*, room: int, game: str, still_moving: bool) -> None:
    if row := models.Room.objects.filter(pk=room).first():
        game_ended.send(None, code=row.code, circle=row.circle, game=game, still_moving=still_moving)
