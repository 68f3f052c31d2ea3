import lzma
import os
import time
from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from config.backups import archive, automatic, saving
from jobs import queue
from tests.support.server import ROOT, Server

RELEASED_DATABASE = ROOT / "tests/releases/0.1.0/database.sqlite3.xz"


@pytest.fixture
def backups(settings, tmp_path):
    settings.PARLOUR_DATA, settings.PARLOUR_BACKUPS, settings.PARLOUR_BACKUPS_KEPT = tmp_path, tmp_path / "nightly", 2
    return settings.PARLOUR_BACKUPS


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def read(path):
    with path.open("rb") as file:
        return archive.Backup(file).manifest


@pytest.mark.django_db(transaction=True)
def test_a_backup_is_made_once_a_night_and_only_the_last_few_stay(backups, owner, run_jobs, monkeypatch):
    backups.mkdir()
    for name in ("parlour-2020-03-01.zip", "parlour-2020-03-02.zip", "parlour-by-hand.zip"):
        (backups / name).touch()
    assert saving.last_backup() is None

    def sweep_at(hour, minute):
        monkeypatch.setattr(timezone, "now", lambda: datetime(2020, 3, 3, hour, minute, tzinfo=UTC))
        automatic.sweep()
        automatic.sweep()
        waiting = queue.counts()["waiting"]
        run_jobs()
        return waiting

    assert [sweep_at(2, 59), sweep_at(3, 0), sweep_at(23, 59)] == [0, 1, 0]
    assert names_in(backups) == ["parlour-2020-03-02.zip", "parlour-2020-03-03.zip", "parlour-by-hand.zip"]
    assert read(backups / "parlour-2020-03-03.zip").rows["accounts_user"] == 1
    assert (backups / "parlour-2020-03-03.zip").stat().st_mode & 0o077 == 0
    assert abs(saving.last_backup() - datetime.now(UTC)) < timedelta(hours=1)


def test_an_empty_database_or_a_restored_job_does_not_push_out_good_backups(db, backups):
    automatic.sweep()
    automatic.save_nightly.call(name="parlour-2020-03-01.zip")

    assert queue.counts()["waiting"] == 0
    assert not backups.exists()


def test_without_a_folder_there_are_no_nightly_backups(owner):
    automatic.sweep()

    assert queue.counts()["waiting"] == 0


def test_a_backup_from_an_upgrade_stays_for_thirty_days_and_an_unfinished_one_for_a_day(db, backups):
    backups.mkdir()
    ages = {"before-upgrade-1.zip": 31, "before-upgrade-2.zip": 29, ".parlour-a.part": 2, ".parlour-b.part": 0, "x": 99}
    for name, days in ages.items():
        (backups / name).touch()
        os.utime(backups / name, (time.time() - days * 86_400,) * 2)

    automatic.sweep()

    assert names_in(backups) == [".parlour-b.part", "before-upgrade-2.zip", "x"]


@pytest.mark.own_database
def test_an_upgrade_on_sqlite_saves_a_backup_first_and_does_not_migrate_without_one(tmp_path):
    server = Server(tmp_path)
    (tmp_path / "parlour.sqlite3").write_bytes(lzma.decompress(RELEASED_DATABASE.read_bytes()))
    (tmp_path / "backups").touch()

    refused = server.run("jobs", check=False)
    (tmp_path / "backups").unlink()
    upgraded = server.run("jobs")

    assert refused.returncode == 1
    assert "The database was not upgraded" in refused.stderr
    (path,) = (tmp_path / "backups").iterdir()
    assert str(path) in upgraded.stderr
    released = read(RELEASED_DATABASE.with_name("backup.zip"))
    assert (read(path).migrations, read(path).rows["decks_deck"]) == (released.migrations, released.rows["decks_deck"])
    assert read(path).secret_key == (tmp_path / "secret-key").read_text()
