"""Writing many rows in short transactions, since on SQLite every write blocks every game."""

import time
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeVar

from django.db import connection
from django.db.models import Model, OuterRef, QuerySet, Subquery

from jobs import running

BATCH_SIZE = 200
PAUSE_SECONDS = 0.004
JOB_PAUSE_SHARE = 0.5  # of the CPU time that the last batch took

Item = TypeVar("Item")
Row = TypeVar("Row", bound=Model)


def batches(items: Sequence[Item]) -> Iterator[Sequence[Item]]:
    return (items[start : start + BATCH_SIZE] for start in range(0, len(items), BATCH_SIZE))


def with_pauses(jobs: Iterable[Item]) -> Iterator[Item]:
    """Yield jobs that each take one transaction, sleeping briefly between them so that other writers get in.

    SQLite does not queue writers: one that waits polls, and succeeds only if the lock is free at that moment. It
    polls less and less often, so a background job, which can afford to, leaves the lock free for a share of the time.
    """
    share = JOB_PAUSE_SHARE if connection.vendor == "sqlite" and running.current_attempt.get() else 0
    pause = 0.0
    for job in jobs:
        if pause and not connection.in_atomic_block:
            time.sleep(pause)
        began = time.thread_time()
        yield job
        pause = max(PAUSE_SECONDS, share * (time.thread_time() - began))
        running.advance()


def read_with_pauses(rows: QuerySet[Any, Item]) -> Iterator[Item]:
    """Yield one query's rows, sleeping briefly between batches so that this process's games get the GIL."""
    for count, row in enumerate(rows.iterator(BATCH_SIZE), 1):
        yield row
        if count % BATCH_SIZE == 0 and not connection.in_atomic_block:
            time.sleep(PAUSE_SECONDS)


def expect(rows: int) -> None:
    """Tell the running job's progress bar that about this many rows are to go through `with_pauses`."""
    running.report_progress(0, rows // BATCH_SIZE + 1)


def among(rows: QuerySet[Row], ids: Sequence[int | str]) -> QuerySet[Row]:
    """Return those of the rows that have these primary keys, at a cost that depends only on the number of keys.

    Given `rows.filter(pk__in=ids)`, a planner may start from the other conditions, and scan every row for each batch.
    """
    still_matches = Subquery(rows.filter(pk=OuterRef("pk")).order_by().values("pk")[:1])
    return rows.model._default_manager.filter(pk__in=ids, pk=still_matches)


def delete_in_batches(rows: QuerySet[Any]) -> None:
    for ids in with_pauses(batches(list(rows.values_list("pk", flat=True)))):
        among(rows, ids).delete()


def analyze_if_needed(model: type[Model], rows: int) -> None:
    """Update PostgreSQL's planner statistics for a table that has just gained `rows` rows.

    PostgreSQL uses a nested loop to join a table that it last saw empty, and autovacuum may take a minute to notice.
    This applies autovacuum's own threshold at once: the new rows are over a tenth of those that it knows of.
    """
    if connection.vendor != "postgresql" or rows <= BATCH_SIZE:
        return
    table = model._meta.db_table
    with connection.cursor() as cursor:
        cursor.execute("SELECT reltuples FROM pg_class WHERE oid = %s::regclass", [table])
        if cursor.fetchone()[0] < 10 * rows:
            cursor.execute(f"ANALYZE {connection.ops.quote_name(table)}")
