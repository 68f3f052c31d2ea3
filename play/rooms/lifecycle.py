"""Opening and closing a room."""

from collections.abc import Callable
from dataclasses import replace

from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.translation import get_language

from accounts import notices
from accounts.models import NoticeKind
from decks.cards.tokenizer import base_language
from play import models, pool_building, pools, signals
from play.live import move_log, screening, turn_index, turn_notices, wall_clock
from play.live.hub import hub
from play.models.rooms import new_key
from play.results import recording
from play.rules import VERSION, codec
from play.rules.room import moves as rules
from play.rules.room.events import Event, Join
from play.rules.room.state import Party, Room, Setup


def open_room(
    *,
    site: str,
    setup: Setup,
    host: Join,
    circle: str = "",
    then: tuple[Event, ...] = (),
    in_commit: Callable[[str], None] = lambda code: None,
    **party: object,
) -> str:
    """Create a room with its host in it, and return its code.

    `site` is the server's public address, `then` is further events to apply, and `party` sets fields of the `Party`.
    `in_commit` is called with the code inside the commit, and undoes it if it raises.
    """
    has_no_form = bool(circle)  # a group's room or a rematch, whose host is not asked for a name
    circle, now = circle or new_key(), wall_clock.now_ms()
    setup = replace(setup, supply=pool_building.count_supply(setup, circle))
    party["language"] = base_language(get_language())
    while True:
        row = models.Room(circle=circle)
        empty = Room(Party(row.code, site + row.get_absolute_url(), setup, **party), resumed=now)  # type: ignore[arg-type]
        if has_no_form:
            host = host._replace(name=screening.allowed_name(empty.party, host.name))
        screening.check_join(empty.party, host)
        state = empty
        for event in (host, *then):
            state = rules.apply(state, event, now)
        try:
            with transaction.atomic():
                row.save()
                entry = move_log.LogEntry(1, now, VERSION, codec.dumps(host), codec.dumps(state))
                writes = recording.writes_for_move(row.pk, empty, state, pools.EMPTY)
                writes += turn_index.writes_for_move(row.pk, 1, None, state, host, now)
                move_log.append([move_log.PendingMove(row.pk, entry, writes)])
                if not state.party.practice:
                    signals.room_opened.send(None, room=row)
                in_commit(row.code)
        except IntegrityError:
            if not models.Room.objects.filter(code=row.code).exists():
                raise
        else:
            return row.code


def close(code: str) -> None:
    """Close a room, and delete its move log, members and invitations. Closing a closed room does nothing."""
    with transaction.atomic():
        rooms = models.Room.objects.filter(code=code, closed_at=None)
        if (room := rooms.first()) is None:
            return
        recording.release_pool(room.pk)
        rooms.update(closed_at=timezone.now(), pool=None)
        room.moves.all().delete()
        room.members.all().delete()
        room.summaries.all().delete()
        room.invites.all().delete()
        for kind in (NoticeKind.TURN, NoticeKind.INVITATION, NoticeKind.GROUP):
            notices.withdraw(about=turn_notices.about(room.pk), kind=kind)
        # An unfinished game gets no recap, so only which sides it asked is worth keeping.
        models.RoundResult.objects.filter(game__room=room, game__ended_at=None).update(data={})
        transaction.on_commit(lambda: hub.call(hub.close, code))
