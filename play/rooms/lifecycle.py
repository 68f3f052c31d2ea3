"""Opening and closing a room."""

from dataclasses import replace

from django.db import IntegrityError, transaction
from django.utils import timezone

from play import models, pools
from play.live import move_log, wall_clock
from play.live.hub import hub
from play.models.rooms import new_key
from play.results import recording
from play.rules import VERSION, codec
from play.rules.room import moves as rules
from play.rules.room.events import Event, Join
from play.rules.room.state import Party, Room, Setup


def open_room(
    *, site: str, setup: Setup, host: Join, circle: str = "", then: tuple[Event, ...] = (), **party: object
) -> str:
    """Create a room with its host in it, and return its code.

    `site` is the server's public address, `then` is further events to apply, and `party` sets fields of the `Party`.
    """
    circle, now = circle or new_key(), wall_clock.now_ms()
    setup = replace(setup, supply=pools.count_supply(setup, circle))
    while True:
        row = models.Room(circle=circle)
        empty = Room(Party(row.code, site + row.get_absolute_url(), setup, **party), resumed=now)  # type: ignore[arg-type]
        state = empty
        for event in (host, *then):
            state = rules.apply(state, event, now)
        try:
            with transaction.atomic():
                row.save()
                entry = move_log.LogEntry(1, now, VERSION, codec.dumps(host), codec.dumps(state))
                move_log.append(
                    [move_log.PendingMove(row.pk, entry, recording.writes_for_move(row.pk, empty, state, pools.EMPTY))]
                )
        except IntegrityError:
            if not models.Room.objects.filter(code=row.code).exists():
                raise
        else:
            return row.code


def close(code: str) -> None:
    """Close a room, and delete its move log and members. Closing a closed room does nothing."""
    with transaction.atomic():
        rooms = models.Room.objects.filter(code=code, closed_at=None)
        if (room := rooms.first()) is None:
            return
        rooms.update(closed_at=timezone.now(), pool=None)
        room.moves.all().delete()
        room.members.all().delete()
        # An unfinished game gets no recap, so only which sides it asked is worth keeping.
        models.RoundResult.objects.filter(game__room=room, game__ended_at=None).update(data={})
        transaction.on_commit(lambda: hub.call(hub.close, code))
