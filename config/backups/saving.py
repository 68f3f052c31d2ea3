"""Making a backup."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import IO

from django.conf import settings
from django.utils import timezone

from config.backups import archive, tables
from config.backups.archive import BackupError, Manifest

UNFINISHED = ".parlour-*.part"
LAST_BACKUP = ".last-backup"  # an empty file in the data folder, whose time is the latest backup's


def generated_secret_key() -> str | None:
    """The key that belongs in a backup: none if it came from the environment."""
    return None if os.environ.get("SECRET_KEY") else settings.SECRET_KEY


def record_backup() -> None:
    with suppress(OSError):  # a full disk is a good reason to make a backup
        Path(settings.PARLOUR_DATA, LAST_BACKUP).touch()


def last_backup() -> datetime | None:
    """When a backup was last made with this data folder, by hand or not."""
    path = Path(settings.PARLOUR_DATA, LAST_BACKUP)
    return datetime.fromtimestamp(path.stat().st_mtime, UTC) if path.exists() else None


def save(file: IO[bytes], *, secret_key: str | None) -> Manifest:
    with tables.snapshot():
        manifest = Manifest(timezone.now().isoformat(timespec="seconds"), tables.applied_migrations(), secret_key)
        if not manifest.migrations:
            raise BackupError("Parlour has never run on this database. Check --data, PARLOUR_DATA and DATABASE_URL.")
        found = tables.tables_after(manifest.migrations).items()
        archive.write(file, manifest, ((name, list(tables.fields(table)), tables.read(table)) for name, table in found))
    return manifest


@contextmanager
def atomic_write(path: Path) -> Iterator[IO[bytes]]:
    """Open a temporary file that only its owner can read, and rename it to `path` once it is synced."""
    if path.exists() and not path.is_file():
        with path.open("wb") as pipe:
            yield pipe
        return
    path = path.resolve()
    prefix, suffix = UNFINISHED.split("*")
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=prefix, suffix=suffix)
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
