"""A room's event log in the database: appending to it, reading it, and replaying it."""

import logging
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from typing import NamedTuple

from django.db import IntegrityError, connection, transaction
from django.db.models import OuterRef, Subquery

from play import models
from play.results.recording import Write
from play.rules import VERSION, codec
from play.rules.room import moves, upgrading
from play.rules.room.state import Room

INSERT_MOVES_SQL = (
    "INSERT INTO play_move (room_id, number, at, rules, event, snapshot) VALUES {} ON CONFLICT DO NOTHING"
)
# Raw SQL, since with several processes every request and socket reads it, and the ORM would be most of the cost.
SELECT_MOVES_SQL = """
    SELECT number, at, rules, event, snapshot FROM play_move WHERE room_id = %(room)s AND number >= COALESCE(
        (SELECT MAX(number) FROM play_move WHERE room_id = %(room)s AND number > %(after)s AND snapshot <> ''),
        %(after)s + 1
    ) ORDER BY number
"""
RESULTS_FAILED_MESSAGE = "A game’s results could not be kept. The game goes on."

log = logging.getLogger(__name__)


class LogEntry(NamedTuple):
    """One event. `rules` is the version of the rules that wrote it, and `snapshot` the state after it, if stored."""

    number: int
    at: int
    rules: int
    event: str
    snapshot: str = ""


class PendingMove(NamedTuple):
    """An entry to append, with the results to write in the same transaction."""

    room: int
    entry: LogEntry
    writes: Sequence[Write] = ()


def append(batch: Sequence[PendingMove]) -> list[bool]:
    """Commit moves of several rooms. Return for each whether it was inserted, which fails if its number is taken."""
    if len(batch) > 1 and not connection.features.can_return_rows_from_bulk_insert:
        # SQLite before 3.35 has no RETURNING, so it cannot say which of several rows it inserted.
        return [append([item])[0] for item in batch]
    try:
        return commit(batch)
    except IntegrityError:
        # Foreign keys are checked only at the commit, so one room's bad results fail the whole batch.
        if len(batch) > 1:
            return [append([item])[0] for item in batch]
        if not batch[0].writes:
            raise
        log.exception(RESULTS_FAILED_MESSAGE)
        return commit([batch[0]._replace(writes=())])


def commit(batch: Sequence[PendingMove]) -> list[bool]:
    sql = INSERT_MOVES_SQL.format(", ".join(["(%s, %s, %s, %s, %s, %s)"] * len(batch)))
    with transaction.atomic() if any(item.writes for item in batch) else nullcontext(), connection.cursor() as cursor:
        values = [value for item in batch for value in (item.room, *item.entry)]
        if len(batch) == 1:
            cursor.execute(sql, values)
            inserted = [cursor.rowcount == 1]
        else:
            cursor.execute(f"{sql} RETURNING room_id, number", values)
            returned = dict.fromkeys(cursor.fetchall(), True)
            inserted = [returned.pop((item.room, item.entry.number), False) for item in batch]
        for item, was_inserted in zip(batch, inserted, strict=True):
            if was_inserted and item.writes:
                write_in_savepoint(item.writes)
    return inserted


def write_in_savepoint(writes: Sequence[Write]) -> None:
    """Write a move's results. A failure is logged, and does not undo the move."""
    try:
        with transaction.atomic():
            for write in writes:
                write()
    except Exception:
        log.exception(RESULTS_FAILED_MESSAGE)


def entries_after(room: int, number: int) -> list[LogEntry]:
    """Return the entries after `number`, skipping those before the newest snapshot."""
    with connection.cursor() as cursor:
        cursor.execute(SELECT_MOVES_SQL, {"room": room, "after": number})
        return list(map(LogEntry._make, cursor.fetchall()))


def latest_numbers(rooms: Sequence[int]) -> dict[int, int]:
    """Return the newest entry's number for each of these rooms that is still open."""
    newest = models.Move.objects.filter(room=OuterRef("pk")).order_by("-number").values("number")[:1]
    found = models.Room.objects.filter(pk__in=rooms, closed_at=None).annotate(head=Subquery(newest))
    return dict(found.values_list("pk", "head"))


def replay(room: Room | None, entries: Iterable[LogEntry]) -> Room:
    """Return the state after these entries. If `room` is None, the first entry must have a snapshot."""
    for entry in entries:
        if entry.snapshot:
            room = codec.loads(entry.snapshot)
        assert room is not None
        if not entry.snapshot:
            room = apply_entry(room, entry)
    assert room is not None
    return room


def apply_entry(room: Room, entry: LogEntry) -> Room:
    apply = moves.apply if entry.rules == VERSION else upgrading.apply
    return apply(room, codec.loads(entry.event), entry.at)
