"""Writing many rows in short transactions, since on SQLite every write blocks every game."""

import time
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeVar

from django.db import connection
from django.db.models import Model, QuerySet

BATCH_SIZE = 200
PAUSE_SECONDS = 0.004

Item = TypeVar("Item")


def batches(items: Sequence[Item]) -> Iterator[Sequence[Item]]:
    return (items[start : start + BATCH_SIZE] for start in range(0, len(items), BATCH_SIZE))


def with_pauses(jobs: Iterable[Item]) -> Iterator[Item]:
    """Yield jobs that each take one transaction, sleeping briefly between them so that other writers get in.

    SQLite does not queue writers: one that waits polls, and succeeds only if the lock is free at that moment.
    """
    for index, job in enumerate(jobs):
        if index and not connection.in_atomic_block:
            time.sleep(PAUSE_SECONDS)
        yield job


def delete_in_batches(rows: QuerySet[Any]) -> None:
    for ids in with_pauses(batches(list(rows.values_list("pk", flat=True)))):
        rows.filter(pk__in=ids).delete()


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
