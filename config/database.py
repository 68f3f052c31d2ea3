"""Starting Django and migrating for a command, and the locks between commands."""

import sqlite3
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from typing import Any

import django
from django.apps import apps
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import DatabaseError, OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from config.backups.archive import BackupError
from config.exceptions import CommandError

SERVER_NAME = "parlour serve"  # what a server's connections call themselves to PostgreSQL
SETUP_LOCK_ID = int.from_bytes(b"parlour")
LOCK_WAIT_SECONDS = 3600
RESTART_WAIT_SECONDS = 2  # for a server that has just been stopped to let go


@contextmanager
def database_ready(*, migrate: bool = True) -> Iterator[None]:
    try:
        if not apps.ready:
            django.setup()
        if connection.vendor == "postgresql":
            connect_unpooled().close()  # the pool would retry for a while, and then not say what went wrong
        if migrate and has_pending_migrations():
            with setup_lock():
                # Another process may have migrated while this one waited for the lock.
                if connection.vendor == "sqlite" and has_pending_migrations():
                    back_up_before_upgrade()
                call_command("migrate", verbosity=0, interactive=False)
        yield
    except ImproperlyConfigured as error:
        raise CommandError(str(error)) from error
    except (DatabaseError, sqlite3.Error) as error:
        # SQLite reports a damaged file with the base class. The other kinds are faults in our code.
        if type(error) is DatabaseError or isinstance(error, OperationalError | sqlite3.Error):
            from accounts import storage_faults  # it loads the settings, which `serve` must first finish making

            if storage_faults.is_full_disk(error):
                raise CommandError("The disk that holds the database is full. Make room, and try again.") from error
            cause = str(error).partition("\n")[0]
            raise CommandError(f"The database cannot be used: {cause}") from error
        raise


def back_up_before_upgrade() -> None:
    from config.backups import automatic  # it needs Django to be set up

    try:
        path = automatic.save_before_upgrade()
    except OSError as error:
        cause = "It is not a folder" if isinstance(error, FileExistsError) else error.strerror
        raise CommandError(
            f"The database was not upgraded, since no backup could be written to {automatic.folder()}: "
            f"{cause}. Mend that, or name another folder in PARLOUR_BACKUPS."
        ) from error
    except BackupError as error:
        raise CommandError(f"The database was not upgraded, since it cannot be backed up. {error}") from error
    if path:
        print(f"parlour: Upgrading the database. It was saved first, to {path}", file=sys.stderr)


def has_pending_migrations() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def connect_unpooled() -> Any:
    with connection.wrap_database_errors:
        return connection.Database.connect(**connection.get_connection_params())  # type: ignore[attr-defined]


def disconnect() -> None:
    connection.close()
    if connection.vendor == "postgresql":
        connection.close_pool()  # type: ignore[attr-defined]


@contextmanager
def setup_lock() -> Iterator[None]:
    """An exclusive lock for migrating and loading the starter decks, since processes may start together."""
    if connection.vendor == "sqlite":
        with lock_file("set-up", LOCK_WAIT_SECONDS) as lock:
            lock.execute("BEGIN EXCLUSIVE")
            yield
        return
    # A connection of its own keeps the lock while Django's is closed and reopened.
    with connect_unpooled() as holder:
        holder.execute("SELECT pg_advisory_xact_lock(%s)", [SETUP_LOCK_ID])
        yield


@contextmanager
def only_server_lock() -> Iterator[None]:
    """Refuse to be the second server on one SQLite database. The two would not hear of each other's moves."""
    if connection.vendor != "sqlite":
        yield
        return
    with lock_file("server", RESTART_WAIT_SECONDS) as lock:
        try:
            lock.execute("PRAGMA journal_mode = OFF")  # so that it needs no room on the disk
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorname != "SQLITE_BUSY":
                raise
            raise CommandError(
                f"Another Parlour server is already running on the data in {settings.PARLOUR_DATA}. "
                "Use that one, stop it first, or choose another folder with --data."
            ) from None
        yield


@contextmanager
def server_lock() -> Iterator[None]:
    """A shared lock that a server holds while it runs, which `is_server_running` looks for."""
    with lock_file("serving", LOCK_WAIT_SECONDS) as lock:
        lock.execute("BEGIN")
        lock.execute("SELECT * FROM sqlite_master").fetchall()
        yield


def is_server_running() -> bool:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            query = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND application_name = %s"
            cursor.execute(query, [SERVER_NAME])
            return cursor.fetchone() is not None
    with lock_file("serving", 0) as lock:
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            return error.sqlite_errorname == "SQLITE_BUSY"
    return False


def lock_file(name: str, seconds: float) -> AbstractContextManager[sqlite3.Connection]:
    """Open an empty SQLite file as a lock. That works on every system, and is released when its process ends."""
    lock = sqlite3.connect(settings.PARLOUR_DATA / f".{name}.lock", timeout=seconds, isolation_level=None)
    return closing(lock)
