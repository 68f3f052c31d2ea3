"""What a move in a room by turns writes besides its log entry, so that the room can wait outside memory.

That is the time at which it next needs loading, each device's summary, and the notices.
"""

from functools import partial

from play import models
from play.live import bots, turn_notices, turn_signals
from play.results.recording import Write, existing_user_ids
from play.rules.room import moves
from play.rules.room.events import Act, Event, Start
from play.rules.room.state import HOUR_MS, STEP_MS, Room
from play.rules.room.turns_view import Summary, summaries

DAY_MS = 24 * HOUR_MS
OPEN_FOR_MS = {"lobby": 14 * DAY_MS, "over": 7 * DAY_MS}  # after the last move
SNAPSHOTS_KEPT = 10  # more than the newest, which a process may be about to read just as it is replaced


def writes_for_move(room_id: int, number: int, before: Room | None, after: Room, event: Event, now: int) -> list[Write]:
    """The writes for the log's entry of this number. `before` is None for a room that is being opened."""
    if not (after.party.setup.by_turns or (before and before.party.setup.by_turns)):
        return []
    old, new = summaries(before) if before else {}, summaries(after)
    mover = event.who if isinstance(event, Act) else None
    found: list[Write] = [
        partial(save_due, room_id, next_due(after, now)),
        partial(save_summaries, room_id, old, new),
        partial(drop_old_snapshots, room_id, number),
        partial(turn_notices.update, room_id, after, old, new, mover),
    ]
    if isinstance(event, Start):
        found.append(partial(drop_earlier_games, room_id, number, now))
    if before and (before.phase, after.phase) == ("playing", "over"):
        stopped = isinstance(event, Act) and event.move.startswith("stop:")
        found.append(partial(turn_signals.announce_later, room_id, after, stopped_by_host=stopped))
    return found


def reminder_time(room: Room, deadline: int) -> int:
    """When those who are awaited are told that this deadline is near: with a sixth of the step to go."""
    return deadline - STEP_MS[room.party.setup.pace] // 6


def next_due(room: Room, now: int) -> int | None:
    """When a room by turns next needs loading: for a deadline, a reminder, a computer's move, or to be closed."""
    if not room.party.setup.by_turns:
        return None
    if room.phase != "playing":
        return now + OPEN_FOR_MS[room.phase]
    reminders = [at for table in room.tables if table.alarm and (at := reminder_time(room, table.alarm)) > now]
    deadline = moves.deadline(room) or now + DAY_MS
    return min([deadline, *reminders, *(turn.due for turn in bots.pending_turns(room))])


def save_due(room_id: int, due: int | None) -> None:
    models.Room.objects.filter(pk=room_id).update(due_at=due)


def save_summaries(room_id: int, old: dict[str, Summary], new: dict[str, Summary]) -> None:
    if gone := old.keys() - new.keys():
        models.TurnSummary.objects.filter(room=room_id, device__in=gone).delete()
    changed = {device: summary for device, summary in new.items() if summary != old.get(device)}
    users = existing_user_ids({summary.user for summary in changed.values()} - {0})
    rows = [
        models.TurnSummary(
            room_id=room_id,
            device=device,
            user_id=summary.user if summary.user in users else None,
            yours=bool(summary.task),
            data=summary._asdict(),
        )
        for device, summary in changed.items()
    ]
    models.TurnSummary.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=["room", "device"], update_fields=["user", "yours", "data"]
    )


def drop_old_snapshots(room_id: int, number: int) -> None:
    models.Move.objects.filter(room=room_id, number=number - SNAPSHOTS_KEPT).update(snapshot="")


def drop_earlier_games(room_id: int, number: int, now: int) -> None:
    """Delete the log before a game's start, since a group's room may never close.

    The latest entries stay, so that a lagging process's next insert still conflicts.
    """
    models.Move.objects.filter(room=room_id, number__lte=number - SNAPSHOTS_KEPT, at__lt=now - HOUR_MS).delete()
