"""The job that keeps the deadlines of rooms by turns, and starting a game in one with nobody present.

A waiting room is only a row with a `due_at`. One job waits in the queue for the earliest of them all.
"""

import logging
from contextlib import suppress

from django.db import transaction
from django.db.models import Min, QuerySet
from django_tasks import task

from jobs import queue
from play import models
from play.live import dispatch, turn_index, turn_notices, wall_clock
from play.live.db_threads import DatabaseUnavailable
from play.live.hub import hub
from play.live.live_room import LiveRoom, RoomClosed
from play.rooms import gateway, lifecycle
from play.rules.base import MoveRefused
from play.rules.room.events import Act
from play.rules.room.lobby import waiting_for_seats
from play.rules.room.state import Identity
from play.rules.room.turns_view import summaries
from play.rules.room.view import Viewer

ROOMS_PER_JOB = 50  # so that a backlog lets other jobs in
RETRY_MS = 600_000
LONGEST_WAIT_MS = 3_600_000

log = logging.getLogger(__name__)


def waiting_rooms() -> QuerySet[models.Room]:
    return models.Room.objects.filter(closed_at=None, due_at__isnull=False)


def schedule() -> None:
    """Make sure of a job at the earliest `due_at`.

    A move may set an earlier one, hours ahead. Sweeps call this, but long jobs can hold them up, so the job looks too.
    """
    if due := waiting_rooms().aggregate(first=Min("due_at"))["first"]:
        queue.enqueue(run_due, at=wall_clock.as_datetime(min(due, wall_clock.now_ms() + LONGEST_WAIT_MS)))


@task(queue_name=queue.GAMES)
def run_due() -> None:
    for room in waiting_rooms().filter(due_at__lte=wall_clock.now_ms()).order_by("due_at")[:ROOMS_PER_JOB]:
        try:
            attend(room)
        except RoomClosed:
            lifecycle.close(room.code)
        except DatabaseUnavailable:
            raise
        except Exception:
            log.exception("A room’s deadline failed, and will be tried again.")
            unchanged(room).update(due_at=wall_clock.now_ms() + RETRY_MS)
    schedule()


def unchanged(room: models.Room) -> QuerySet[models.Room]:
    """The room's row, unless a move or another worker has given it a new `due_at` since it was read."""
    return models.Room.objects.filter(pk=room.pk, due_at=room.due_at)


def attend(room: models.Room) -> None:
    """Do what is due in one room. If a server holds it too, the log lets only one of their ticks count."""
    live, now = hub.call(submit_due_moves, room.code), wall_clock.now_ms()
    state = live.state
    if state.phase != "playing" and (turn_index.next_due(state, live.at) or now + 1) <= now:
        lifecycle.close(room.code)
        return
    with transaction.atomic():
        due = turn_index.next_due(state, now if state.phase == "playing" else live.at)
        if unchanged(room).update(due_at=due and max(due, now + 1_000)):
            near = [it for it in summaries(state).values() if it.due and turn_index.reminder_time(state, it.due) <= now]
            turn_notices.remind(room.pk, state, near)


async def submit_due_moves(code: str) -> LiveRoom:
    scheduler = await gateway.get_scheduler(code)
    await scheduler.submit_due_moves()
    return scheduler.live


def start_next_game(code: str) -> bool:
    """Start a game from the lobby or the podium, as the host would, and return whether it started.

    Whoever was being skipped at the end of the last game only watches, until they take a seat again.
    If anybody is waiting for a seat, the room is split into tables.
    """
    with suppress(RoomClosed):
        room = gateway.get_state(code)
        if room.phase == "playing" or (host := room.party.member(room.party.host)) is None:
            return False
        who = Identity(host.device, host.user)
        away = {player.seat for table in room.tables for player in table.match.players if player.away}
        try:
            if room.tables:
                gateway.submit(code, Act(who, f"again:{room.party.games}"))
            for member in room.party.players:
                if member.seat in away and not member.bot:
                    gateway.submit(code, Act(Identity(member.device), f"watch:{member.seat}"))
            if waiting_for_seats(gateway.get_state(code).party):
                gateway.submit(code, Act(who, "split"))
            hub.call(start_game, code, who, str(room.party.games))
        except DatabaseUnavailable:
            raise
        except MoveRefused:
            return False
        schedule()
        return True
    return False


async def start_game(code: str, host: Identity, prompt: str) -> None:
    await dispatch.start_game((await gateway.get_scheduler(code)).live, Viewer(host), prompt)
