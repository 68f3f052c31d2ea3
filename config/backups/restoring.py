"""Restoring a backup."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.contrib.contenttypes.models import ContentType
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.db import DataError, IntegrityError, connection, connections
from django.db.backends.sqlite3.base import DatabaseWrapper
from django.db.migrations.executor import MigrationExecutor

from accounts.models import User
from config.backups import saving, tables
from config.backups.archive import Backup, BackupError
from play.models import Game, Room


def has_user_data() -> bool:
    """Whether the database has accounts or rooms. The starter decks do not count."""
    return User.objects.exists() or Room.objects.exists() or Game.objects.exists()


def restore(backup: Backup) -> None:
    """Replaces all that the database holds, or nothing."""
    wanted = tables.tables_after(backup.manifest.migrations)
    if set(backup.manifest.migrations) == set(tables.applied_migrations()):
        load(backup, wanted)
        return
    # An older release's backup is migrated in a scratch database, where a failing migration harms nothing.
    with tempfile.TemporaryDirectory(prefix="parlour-restore-") as folder, Path(folder, "backup").open("w+b") as file:
        with scratch_database(Path(folder, "database")):
            migrate_to(backup.manifest.migrations)
            load(backup, wanted)
            call_command("migrate", verbosity=0, interactive=False)
            saving.save(file, secret_key=None)
        load(Backup(file), tables.tables_after(tables.applied_migrations()))


def load(backup: Backup, wanted: dict[str, tables.Table]) -> None:
    columns = backup.manifest.columns
    if {name: set(tables.fields(table)) for name, table in wanted.items()} != {n: set(c) for n, c in columns.items()}:
        raise BackupError("Its tables are not those of the release that it claims to come from.")
    place = ""
    try:
        with tables.replace_all_rows(wanted):
            for name, table in wanted.items():
                place = f" in {name}"
                tables.insert(table, columns[name], backup.rows(name))
            place = ""
    except (DataError, IntegrityError, ValidationError, OverflowError, TypeError, ValueError) as error:
        raise BackupError(f"The database refuses a row{place}: {str(error).splitlines()[0].rstrip('.')}.") from error
    ContentType.objects.clear_cache()


def migrate_to(migrations: list[str]) -> None:
    executor = MigrationExecutor(connections["default"])
    wanted = tables.migration_keys(migrations, executor.loader)
    whole = executor.migration_plan(executor.loader.graph.leaf_nodes())
    executor.migrate(wanted, plan=[(step, back) for step, back in whole if (step.app_label, step.name) in wanted])


@contextmanager
def scratch_database(path: Path) -> Iterator[None]:
    """Temporarily replace the default database with a SQLite file, since migrations' code uses the default."""
    real = connections["default"]
    details = {"ENGINE": "django.db.backends.sqlite3", "NAME": path, "OPTIONS": {}}
    connections["default"] = DatabaseWrapper(real.settings_dict | details)
    try:
        yield
    finally:
        connection.close()
        connections["default"] = real
        ContentType.objects.clear_cache()
