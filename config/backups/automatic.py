"""The backups that nobody has to ask for: one each night, and one before an upgrade migrates a SQLite database."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.utils import timezone
from django_tasks import task

from config.backups import restoring, saving, tables
from jobs import queue

NIGHTLY = "parlour-????-??-??.zip"
BEFORE_UPGRADE = "before-upgrade-*.zip"
UPGRADE_BACKUP_KEPT = timedelta(days=30)
UNFINISHED_KEPT = timedelta(days=1)


def folder() -> Path:
    chosen: Path | None = settings.PARLOUR_BACKUPS
    return chosen or Path(settings.PARLOUR_DATA, "backups")


def save_as(name: str) -> Path:
    folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    with saving.atomic_write(folder() / name) as file:
        saving.save(file, secret_key=saving.generated_secret_key())
    saving.record_backup()
    return folder() / name


def save_before_upgrade() -> Path | None:
    """Back up a database that is about to be migrated, unless it is new.

    The name counts its migrations, so the start after a half-finished upgrade does not replace the first backup.
    """
    applied = tables.applied_migrations()
    return save_as(BEFORE_UPGRADE.replace("*", str(len(applied)))) if applied else None


def nightly_name() -> str:
    """The name of the latest nightly backup that should exist by now."""
    night = timezone.now().astimezone(UTC) - timedelta(hours=settings.PARLOUR_BACKUPS_HOUR)
    return f"parlour-{night.date()}.zip"


@task
def save_nightly(*, name: str) -> None:
    """Make tonight's backup. An earlier night's job, which each nightly backup holds, does nothing once restored."""
    if name != nightly_name():
        return
    if not (folder() / name).exists():
        save_as(name)
    for old in sorted(folder().glob(NIGHTLY), reverse=True)[settings.PARLOUR_BACKUPS_KEPT :]:
        old.unlink(missing_ok=True)


def sweep() -> None:
    """Enqueue the nightly backup if it is due, and delete the backups and unfinished files that have expired."""
    name = nightly_name()
    # A server that has lost its database starts with an empty one, whose backups must not push out the good ones.
    wanted = settings.PARLOUR_BACKUPS and restoring.has_user_data()
    if wanted and not queue.find(save_nightly, name=name) and not (folder() / name).exists():
        queue.enqueue(save_nightly, name=name)
    for pattern, kept in ((BEFORE_UPGRADE, UPGRADE_BACKUP_KEPT), (saving.UNFINISHED, UNFINISHED_KEPT)):
        for path in folder().glob(pattern):
            if datetime.fromtimestamp(path.stat().st_mtime, UTC) < timezone.now() - kept:
                path.unlink(missing_ok=True)
