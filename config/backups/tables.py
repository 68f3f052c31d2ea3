"""Reading and writing the rows of whatever models the migrations describe."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any

from django.core.management.color import no_style
from django.db import connection, connections, transaction
from django.db.migrations.loader import MigrationLoader
from django.db.models import Field, JSONField, Model

from config.backups.archive import BackupError, Row, batches

Table = type[Model]
READ_BATCH_SIZE = 500


def applied_migrations() -> list[str]:
    return sorted(f"{app}.{name}" for app, name in MigrationLoader(connection).applied_migrations)


def migration_keys(migrations: Iterable[str], loader: MigrationLoader) -> list[tuple[str, str]]:
    keys = [(app, name) for app, _, name in (migration.partition(".") for migration in migrations)]
    replaced = {key for squashed in loader.replacements.values() for key in squashed.replaces}
    if unknown := sorted(set(keys) - loader.graph.nodes.keys() - replaced):
        raise BackupError(f"It comes from a newer Parlour, which has {'.'.join(unknown[0])}. Upgrade this one first.")
    return [key for key in keys if key in loader.graph.nodes]


def tables_after(migrations: Iterable[str]) -> dict[str, Table]:
    """The tables as these migrations leave them, so that a database can be saved before it is upgraded."""
    loader = MigrationLoader(None)
    state = loader.graph.make_state(migration_keys(migrations, loader), real_apps=loader.unmigrated_apps)
    models = state.apps.get_models(include_auto_created=True)
    return {model._meta.db_table: model for model in models if model._meta.managed and not model._meta.proxy}


def fields(table: Table) -> dict[str, Field[Any, Any]]:
    return {field.column: field for field in table._meta.local_concrete_fields if field.column and not field.generated}


@contextmanager
def snapshot() -> Iterator[None]:
    """A read transaction that sees one moment, and blocks no writer."""
    connection.ensure_connection()
    if connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
        return
    # `atomic` would begin IMMEDIATE, which takes the write lock.
    connection.connection.execute("BEGIN DEFERRED")
    try:
        yield
    finally:
        connection.connection.rollback()


def read(table: Table) -> Iterator[Row]:
    """Yield a table's rows, in batches by primary key, so that a large table is never in memory whole."""
    stored = list(fields(table).values())
    rows = table._base_manager.order_by("pk").values_list("pk", *(field.attname for field in stored))
    batch = list(rows[:READ_BATCH_SIZE])
    while batch:
        for _pk, *row in batch:
            yield [as_json(field, value) for field, value in zip(stored, row, strict=True)]
        batch = list(rows.filter(pk__gt=batch[-1][0])[:READ_BATCH_SIZE])


def as_json(field: Field[Any, Any], value: object) -> object:
    if value is None or isinstance(value, str | int | float):
        return value
    holder: Any = SimpleNamespace(**{field.attname: value})
    return field.value_to_string(holder)


def insert(table: Table, columns: list[str], rows: Iterator[Row]) -> None:
    """Insert rows with raw SQL, since the ORM would put the present time into each `auto_now` column."""
    database = connections["default"]
    stored, quote = [fields(table)[column] for column in columns], database.ops.quote_name
    names, places = ", ".join(map(quote, columns)), ", ".join(["%s"] * len(columns))
    statement = f"INSERT INTO {quote(table._meta.db_table)} ({names}) VALUES ({places})"

    def as_stored(field: Field[Any, Any], value: object) -> Any:
        if value is None and (field.null or not isinstance(field, JSONField)):
            return None
        return field.get_db_prep_value(field.to_python(value), database)

    with database.cursor() as cursor:
        for batch in batches(rows):
            cursor.executemany(statement, [list(map(as_stored, stored, row)) for row in batch])


@contextmanager
def replace_all_rows(tables: dict[str, Table]) -> Iterator[None]:
    """One transaction that empties the tables, lets them be filled, and checks that the new rows fit together."""
    with transaction.atomic(), without_triggers(tables), connection.cursor() as cursor:
        for statement in connection.ops.sql_flush(no_style(), list(tables)):
            cursor.execute(statement)
        yield
        connection.check_constraints()
        for statement in connection.ops.sequence_reset_sql(no_style(), list(tables.values())):
            cursor.execute(statement)


@contextmanager
def without_triggers(tables: Iterable[str]) -> Iterator[None]:
    """Drop these tables' triggers for the block, since those of the audit log refuse deletes.

    A rollback restores them too.
    """
    quote = connection.ops.quote_name
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            both = [[f"ALTER TABLE {quote(t)} {verb} TRIGGER USER" for verb in ("DISABLE", "ENABLE")] for t in tables]
        else:
            cursor.execute("SELECT name, sql FROM sqlite_master WHERE type = 'trigger'")
            both = [[f"DROP TRIGGER {quote(name)}", sql] for name, sql in cursor.fetchall()]
        for off, _ in both:
            cursor.execute(off)
        yield
        for _, on in both:
            cursor.execute(on)
