"""Writing many rows in short transactions, since on SQLite every write blocks every game."""

import time
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeVar

from django.db import connection
from django.db.models import Model, QuerySet

BATCH_SIZE = 200
PAUSE_SECONDS = 0.004  # seconds

Item = TypeVar("Item")


def batches(items: Sequence[Item]) -> Iterator[Sequence[Item]]:
    return (items[start : start + BATCH_SIZE] for start in range(0, len(items), BATCH_SIZE))


def with_pauses(jobs: Iterable[Item]) -> Iterator[Item]:
    """For a transaction each. SQLite has no queue: a waiting writer polls, and gets in only if the lock lies free."""
    for at, job in enumerate(jobs):
        if at and not connection.in_atomic_block:
            time.sleep(PAUSE_SECONDS)
        yield job


def delete_in_batches(rows: QuerySet[Any]) -> None:
    for ids in with_pauses(batches(list(rows.values_list("pk", flat=True)))):
        rows.filter(pk__in=ids).delete()


def analyze_if_needed(model: type[Model], rows: int) -> None:
    """Call between writing many rows and joining them.

    PostgreSQL joins a table that it last saw empty by trying every pair of rows, and autovacuum may be a minute in
    coming. So where these rows are over a tenth of those that it knows of, which is autovacuum's own rule, count now.
    """
    if connection.vendor != "postgresql" or rows <= BATCH_SIZE:
        return
    table = model._meta.db_table
    with connection.cursor() as cursor:
        cursor.execute("SELECT reltuples FROM pg_class WHERE oid = %s::regclass", [table])
        if cursor.fetchone()[0] < 10 * rows:
            cursor.execute(f"ANALYZE {connection.ops.quote_name(table)}")
