import io
import json
import re
import resource
import sqlite3
import uuid
import zipfile
from contextlib import closing
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import httpx
import pytest
from django.db import IntegrityError, connection, models
from django.test.utils import isolate_apps

from accounts.models import Notice, User
from config import cli
from config.backups import archive, restoring, saving, tables
from decks.models.moderation import AuditEntry
from tests.support.forms import submit
from tests.support.server import Server

in_process = pytest.mark.django_db(transaction=True)

FILL = """
from accounts import notices, users
maya = users.add(name="maya", password=None, adult=True)
notices.notify(user=maya, message='%(a)s', a='まや "\\\\n" \\U0001F600')
users.log_admin_action(maya, maya, "Changed.")
"""


def saved():
    file = io.BytesIO()
    saving.save(file, secret_key=None)
    return file


def contents(file):
    backup = archive.Backup(file)
    names = backup.manifest.columns
    return {name: sorted(backup.rows(name), key=lambda row: str(row[0])) for name in names}


def by_value(cell):
    """Sorts a JSON object's keys, whose order means nothing, and which PostgreSQL does not keep."""
    return json.dumps(json.loads(cell), sort_keys=True) if isinstance(cell, str) and cell.startswith('{"') else cell


def altered(file, change):
    members = {name: zipfile.ZipFile(file).read(name).decode() for name in zipfile.ZipFile(file).namelist()}
    change(members)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as out:
        for name, text in members.items():
            out.writestr(name, text)
    return packed.getvalue()


@pytest.mark.own_database
def test_a_server_moves_from_sqlite_to_postgresql_and_back(postgres, tmp_path):
    first, third = Server(tmp_path / "first"), Server(tmp_path / "third")
    second = Server(tmp_path / "second", DATABASE_URL=postgres.new_database())
    first.folder.mkdir()
    first.start()
    phone = httpx.Client(timeout=60)
    try:
        first.python(FILL)
        table = submit(phone, first.url, action="/practise/").headers["Location"]
        # A backup neither waits for a writer nor sees what it has not committed.
        with closing(sqlite3.connect(first.folder / "parlour.sqlite3", timeout=20)) as writer:
            writer.execute("UPDATE accounts_user SET username = 'uncommitted'")
            assert "Saved 1 account and" in first.run("backup", tmp_path / "1.zip").stdout
        assert "Stop it first" in first.run("restore", "--force", tmp_path / "1.zip", check=False).stderr
    finally:
        first.stop()
    second.run("restore", tmp_path / "1.zip")
    second.run("backup", tmp_path / "2.zip")
    third.run("restore", tmp_path / "2.zip")

    def rows(server):
        with closing(sqlite3.connect(server.folder / "parlour.sqlite3")) as database:
            names = {name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
            kept = {name for name in names if name.startswith(("accounts_", "auth_", "decks_", "django_admin"))}
            return {
                name: {tuple(map(by_value, row)) for row in database.execute(f"SELECT * FROM {name}")} for name in kept
            }

    assert rows(third) == rows(first)
    assert contents(tmp_path / "2.zip") == contents(tmp_path / "1.zip")
    assert (third.folder / "secret-key").read_text() == (first.folder / "secret-key").read_text()
    assert (tmp_path / "1.zip").stat().st_mode & 0o077 == 0
    second.start()
    try:
        assert re.search(r'data-phase="(?!lobby)', phone.get(second.url + table).text)
        assert submit(phone, second.url, action="/practise/").status_code == 302  # takes the next id, not the first
    finally:
        second.stop()


@in_process
def test_every_table_is_saved():
    assert contents(saved()).keys() == set(connection.introspection.table_names()) - {"django_migrations"}


@in_process
@isolate_apps("accounts")
def test_every_kind_of_column_comes_back_as_it_was():
    class Sample(models.Model):  # noqa: DJ008
        key = models.UUIDField(default=uuid.uuid4, primary_key=True)
        blob = models.BinaryField(default=bytes(range(256)))
        value = models.JSONField()
        optional = models.JSONField(null=True)
        stamp = models.DateTimeField(auto_now=True)
        day = models.DateField(default=date(2020, 2, 29))
        span = models.DurationField(default=timedelta(days=1, microseconds=1))
        price = models.DecimalField(max_digits=6, decimal_places=2, default=Decimal("1.10"))
        ratio = models.FloatField(default=0.1 + 0.2)
        big = models.BigIntegerField(default=2**63 - 1)
        text = models.TextField(default='a\r\n"\\\u2028%s😀')

        class Meta:
            app_label = "accounts"

    with connection.schema_editor() as editor:
        editor.create_model(Sample)
    try:
        for value in ({"a": [1, None]}, "12", 12, False, [], models.Value(None, models.JSONField())):
            Sample.objects.create(value=value)
        Sample.objects.update(stamp=datetime(2020, 1, 2, 3, 4, 5, 678901, UTC))
        before, rows = list(Sample.objects.order_by("pk").values()), json.dumps(list(tables.read(Sample)))
        with tables.replace_all_rows({"accounts_sample": Sample}):
            tables.insert(Sample, list(tables.fields(Sample)), iter(json.loads(rows)))
        assert list(Sample.objects.order_by("pk").values()) == before
        assert Sample.objects.filter(optional__isnull=True).count() == 6
    finally:
        with connection.schema_editor() as editor:
            editor.delete_model(Sample)


@in_process
def test_data_is_replaced_only_with_force(owner, make_user, tmp_path, capsys):
    assert cli.main(["backup", str(tmp_path / "backup")]) == 0
    make_user("later")
    assert cli.main(["restore", str(tmp_path / "backup")]) == 1
    assert "--force" in capsys.readouterr().err
    assert User.objects.count() == 2
    assert cli.main(["restore", "--force", str(tmp_path / "backup")]) == 0
    assert User.objects.get() == owner


@in_process
def test_the_audit_log_is_restored_and_is_as_locked_as_before():
    AuditEntry.objects.create(moderator="first", action="dismiss", decision_number=1)
    backup = archive.Backup(saved())
    AuditEntry.objects.create(moderator="second", action="dismiss", decision_number=2)
    restoring.restore(backup)
    assert AuditEntry.objects.get().moderator == "first"
    with pytest.raises(IntegrityError), connection.cursor() as cursor:
        cursor.execute("DELETE FROM decks_auditentry")


@pytest.mark.slow
@in_process
def test_a_damaged_backup_changes_nothing(owner, make_user, tmp_path, capsys):
    Notice.objects.create(user=owner, message="Hello")
    file = saved()
    whole, users = file.getvalue(), zipfile.ZipFile(file).getinfo("tables/accounts_user.jsonl")
    make_user("later")
    before = contents(saved())

    def edit(name, old, new):
        return altered(file, lambda members: members.update({name: members[name].replace(old, new, 1)}))

    spot = users.header_offset + 100
    for said, damaged in [
        ("damaged", b""),
        ("damaged", whole[: len(whole) // 2]),
        ("damaged", whole[:spot] + bytes([whole[spot] ^ 1]) + whole[spot + 1 :]),
        ("damaged", altered(file, lambda members: members.pop("tables/decks_deck.jsonl"))),
        ("damaged", altered(file, lambda members: members.update({"tables/accounts_notice.jsonl": ""}))),
        ("newer Parlour", edit("manifest.json", '"format_version": 1', '"format_version": 2')),
        ("newer Parlour", edit("manifest.json", '"migrations": [', '"migrations": ["decks.9999_next",')),
        ("tables are not", edit("manifest.json", '"username"', '"nickname"')),
        ("row in accounts_notice", edit("tables/accounts_notice.jsonl", '"Hello"', "null")),
        ("refuses a row", edit("tables/accounts_user.jsonl", f"[{owner.pk},", "[987654,")),
    ]:
        (tmp_path / "backup").write_bytes(damaged)
        assert cli.main(["restore", "--force", str(tmp_path / "backup")]) == 1
        assert said in capsys.readouterr().err
    assert contents(saved()) == before


@in_process
@pytest.mark.slow
def test_an_earlier_releases_backup_is_upgraded_as_it_is_restored(tmp_path):
    first = [
        name for name in tables.applied_migrations() if name.startswith(("auth.", "contenttypes.", "accounts.0001"))
    ]
    with restoring.scratch_database(tmp_path / "old"):
        restoring.migrate_to(first)
        tables.tables_after(first)["accounts_user"].objects.create(username="veteran")
        old = archive.Backup(saved())
    assert "accounts_token" not in old.manifest.rows
    restoring.restore(old)
    assert not User.objects.get(username="veteran").tokens.exists()


@in_process
def test_a_backup_that_runs_out_of_room_leaves_the_last_one(tmp_path, capsys):
    (tmp_path / "backup").write_text("the last one")
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, usual[1]))
    try:
        status = cli.main(["backup", str(tmp_path / "backup")])
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert status == 1
    assert capsys.readouterr().err == f"parlour: No backup was written to {tmp_path}/backup: File too large.\n"
    assert [path.read_text() for path in tmp_path.iterdir()] == ["the last one"]
