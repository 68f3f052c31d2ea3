"""Stores what a release leaves on a server, for later releases to be tested against.

Run it once for each release, from that release's source, and commit the new folder:

    PYTHONPATH=. .venv/bin/python tests/releases/make.py tests/releases/VERSION

A folder is never changed afterwards. Its passwords, token and secret key are for these tests only.
"""

import json
import lzma
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from tests.releases import contents
from tests.support import programs
from tests.support.server import PASSWORD, ROOT, Server

ACCOUNTS = {"admin": ["--admin"], "moderator": ["--moderator", "--adult"], "author": ["--adult"], "reader": []}


def in_shell(server, name):
    """Runs a function of `contents` with the server's data and settings, and returns its result."""
    return json.loads(
        server.python(f"import json; from tests.releases import contents; print(json.dumps(contents.{name}()))")
    )


def dump_sqlite(server):
    copy = server.folder / "copy.sqlite3"
    with closing(sqlite3.connect(server.folder / "parlour.sqlite3")) as database:
        database.execute("VACUUM INTO ?", [str(copy)])
    return copy.read_bytes()


def dump_postgresql(backup, folder):
    """Restores the backup on PostgreSQL, and returns a dump of that database."""
    postgres = programs.Postgres()
    try:
        url = postgres.new_database()
        Server(folder, DATABASE_URL=url).run("restore", backup)
        dump = subprocess.check_output([postgres.bin / "pg_dump", "--no-owner", "--rows-per-insert=500", url])
    finally:
        postgres.remove()
    # Without psql's own commands, any client can run it.
    lines = dump.splitlines(keepends=True)
    return b"".join(line for line in lines if not line.startswith((b"\\restrict", b"\\unrestrict")))


def main(out, scratch):
    out.mkdir()
    server = Server(scratch).start()
    try:
        for name, flags in ACCOUNTS.items():
            server.add_user(*flags, name=name)
        facts = in_shell(server, "write_decks")
        personal, number = facts["decks"]["personal"], facts["decks"]["number"]
        facts["games"] = {
            "personal": contents.play_games(server, personal, share_ties="on"),
            "number": contents.play_games(server, number, timers="off"),
            "by turns": contents.play_games(server, personal, pace="3d"),
        }
        facts["pages"] = [
            page for name in ("share_decks", "gather_group", "set_up_site") for page in in_shell(server, name)
        ]
    finally:
        server.stop()
    server.run("backup", out / "backup.zip")
    server.run("export", facts["decks"]["personal"], "-o", out / "pack.json")
    databases = {"sqlite3": dump_sqlite(server), "postgresql": dump_postgresql(out / "backup.zip", scratch / "other")}
    for name, content in databases.items():
        assert not any(str(path).encode() in content for path in (ROOT, scratch, out))
        (out / f"database.{name}.xz").write_bytes(lzma.compress(content))
    facts |= {
        "made_at": datetime.now(UTC).isoformat(timespec="seconds"),
        "secret_key": (scratch / "secret-key").read_text(),
        "passwords": dict.fromkeys(ACCOUNTS, PASSWORD),
    }
    (out / "facts.json").write_text(json.dumps(facts, ensure_ascii=False, indent=2) + "\n", "utf-8")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]).resolve(), Path(folder))
