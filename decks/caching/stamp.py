"""The write stamp, and the triggers with which the database changes it in the transaction of every write.

No code has to remember to empty a cache, and a command, another worker or plain SQL counts like the server itself.
"""

import secrets
from typing import Any

from django.apps import apps
from django.db import connection, connections
from django.db.backends.base.base import BaseDatabaseWrapper

TABLE = "decks_writestamp"
# Rooms and sessions are left out: they are written at every move and visit, which would keep the cache empty.
WATCHED_APPS = ("accounts", "decks")
UNWATCHED_TABLES = {
    TABLE,
    "accounts_idempotentreply",  # no page reads it
    "decks_embedding",  # the worker writes vectors for minutes on end
    # Games by turns write these at every step. The menu's count of notices is in a page's key instead.
    "accounts_notice",
    "accounts_noticepreferences",
    "accounts_pushsubscription",
}
EVENTS = ("insert", "update", "delete")

# A writer never waits for another's row, so the stamp can cause neither a queue nor a deadlock.
# It keeps to one row until it commits, so there are only about as many rows as there have been writers at once.
POSTGRESQL_FUNCTION = f"""
CREATE OR REPLACE FUNCTION write_stamp() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE own bigint := nullif(current_setting('parlour.stamp_row', true), '');
BEGIN
    IF own IS NULL THEN SELECT id INTO own FROM {TABLE} LIMIT 1 FOR UPDATE SKIP LOCKED; END IF;
    UPDATE {TABLE} SET token = random() * 9e18 WHERE id = own;
    IF NOT FOUND THEN INSERT INTO {TABLE} (token) VALUES (random() * 9e18) RETURNING id INTO own; END IF;
    PERFORM set_config('parlour.stamp_row', own::text, true);
    RETURN NULL;
END $$"""
WATCHED_TABLES_SQL = {
    "sqlite": "SELECT tbl_name FROM sqlite_master WHERE type = 'trigger' AND name GLOB 'write_stamp_*' "
    f"GROUP BY tbl_name HAVING count(*) = {len(EVENTS)}",
    "postgresql": "SELECT tgrelid::regclass::text FROM pg_trigger WHERE tgname = 'write_stamp' AND tgenabled <> 'D'",
}


def read() -> tuple[int, ...]:
    """Return the stamp. It is empty in a database that has none, where nothing may be cached."""
    # Building this query with the ORM would cost several times as much as running it.
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT token FROM {TABLE} ORDER BY id")
        return tuple(token for (token,) in cursor.fetchall())


def watched_tables(database: BaseDatabaseWrapper) -> set[str]:
    """Return the tables that really have their triggers. SQLite drops them when a migration rebuilds a table."""
    with database.cursor() as cursor:
        cursor.execute(WATCHED_TABLES_SQL[database.vendor])
        return {table for (table,) in cursor.fetchall()}


def trigger_statements(vendor: str, table: str) -> list[str]:
    if vendor == "postgresql":
        return [
            f"CREATE OR REPLACE TRIGGER write_stamp AFTER {' OR '.join(EVENTS)} OR truncate ON {table} "
            "EXECUTE FUNCTION write_stamp()"
        ]
    return [
        f"CREATE TRIGGER IF NOT EXISTS write_stamp_{table}_{event} AFTER {event} ON {table} "
        f"BEGIN UPDATE {TABLE} SET token = random(); END"
        for event in EVENTS
    ]


def drop_statements(vendor: str, table: str) -> list[str]:
    if vendor == "postgresql":
        return [f"DROP TRIGGER write_stamp ON {table}"]
    return [f"DROP TRIGGER write_stamp_{table}_{event}" for event in EVENTS]


def install_triggers(*, using: str, **kwargs: Any) -> None:
    """Bring the triggers up to date, and change the stamp. It receives `post_migrate`, so a model needs nothing."""
    database = connections[using]
    existing = set(database.introspection.table_names())
    if TABLE not in existing:
        return
    models = [model for app in WATCHED_APPS for model in apps.get_app_config(app).get_models(include_auto_created=True)]
    wanted = {model._meta.db_table for model in models} & existing - UNWATCHED_TABLES
    with database.cursor() as cursor:
        if database.vendor == "postgresql":
            cursor.execute(POSTGRESQL_FUNCTION)
        watched = watched_tables(database)
        for table in sorted(wanted - watched):
            for statement in trigger_statements(database.vendor, table):
                cursor.execute(statement)
        for table in sorted(watched & UNWATCHED_TABLES):
            for statement in drop_statements(database.vendor, table):
                cursor.execute(statement)
        cursor.execute(f"DELETE FROM {TABLE}")
        cursor.execute(f"INSERT INTO {TABLE} (token) VALUES (%s)", [secrets.randbits(63)])


def remove_triggers(database: BaseDatabaseWrapper) -> None:
    with database.cursor() as cursor:
        if database.vendor == "postgresql":
            cursor.execute("DROP FUNCTION IF EXISTS write_stamp CASCADE")
            return
        for table in watched_tables(database):
            for statement in drop_statements(database.vendor, table):
                cursor.execute(statement)
