"""Parlour on the computers and networks that hosts really have."""

import ctypes.util
import os
import re
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from decks.transfer.exporting import PRINT_TIMEOUT_SECONDS
from tests.support import programs
from tests.support.forms import submit
from tests.support.http_players import HttpPlayer, play
from tests.support.server import PASSWORD, ROOT, Server, environment, parlour


def play_both_games(server):
    parlour("adduser", "ana", "--password-stdin", env=server.env, input=PASSWORD)
    host = HttpPlayer.at(server, "Ana").sign_in("ana")
    for deck in ("in-your-head", "by-the-numbers"):
        room = host.host(deck, rounds=1, share_ties="on")
        assert play([host, *(HttpPlayer.at(server, name, room).join() for name in ("Bo", "Cy"))]).phase == "over"
    return host


@pytest.mark.slow
@pytest.mark.parametrize("name", ["SECRET_KEY", "PARLOUR_METRICS_TOKEN", "PARLOUR_OIDC_CLIENT_SECRET"])
def test_a_secret_that_starts_with_a_dollar_sign_is_used_as_it_stands(name):
    show = [sys.executable, "-c", f"from config import settings; print(settings.{name})"]
    assert subprocess.check_output(show, env=environment({name: "$HOME\\$x"}), text=True) == "$HOME\\$x\n"


def test_nginx_waits_for_a_pdf_that_first_waits_for_another():
    [seconds] = re.findall(r"proxy_read_timeout (\d+)s", (ROOT / "deploy/nginx.conf").read_text())
    assert int(seconds) > 2 * PRINT_TIMEOUT_SECONDS


@pytest.mark.own_database
def test_an_ipv6_socket_believes_a_proxy_that_comes_by_ipv4(tmp_path, request):
    server = Server(tmp_path, "--host", "::", PARLOUR_URL="https://parlour.example").start()
    request.addfinalizer(server.stop)
    forwarded = {"Host": "parlour.example", "X-Forwarded-Proto": "https"}
    assert httpx.get(server.url, headers=forwarded, timeout=60).status_code == 200
    with httpx.Client(transport=httpx.HTTPTransport(local_address="127.0.0.2")) as not_the_proxy:
        assert not_the_proxy.get(server.url, headers=forwarded).status_code == 301


@pytest.mark.own_database
def test_games_are_played_on_the_sqlite_of_rhel_9(tmp_path, request):
    old = Path(programs.TOOLS, "lib/libsqlite3.so")
    if not old.exists():
        pytest.skip(f"SQLite 3.34 is not installed in {programs.TOOLS}")
    # A Python built for a later SQLite links to a function that 3.34 lacks. The system's library supplies that one.
    system = subprocess.check_output(["ldconfig", "-p"], text=True, env={"PATH": f"/sbin:{os.defpath}"})
    current = re.search(rf"=> (\S+/{ctypes.util.find_library('sqlite3')})", system)[1]
    server = Server(tmp_path, LD_PRELOAD=f"{old} {current}")
    version = parlour("manage", "shell", "-v0", "-c", "import sqlite3; print(sqlite3.sqlite_version)", env=server.env)
    assert version.stdout == "3.34.0\n"
    request.addfinalizer(server.start().stop)

    host = play_both_games(server)

    assert "In Your Head" in host.client.get("/decks/", params={"q": "head"}).text
    assert "Traceback" not in server.log.read_text()


@pytest.mark.own_database
def test_games_backups_and_deleting_an_account_work_behind_pgbouncer(postgres, tmp_path, request):
    bouncer = programs.PgBouncer(postgres)
    request.addfinalizer(bouncer.stop)
    server = Server(tmp_path, DATABASE_URL=bouncer.new_database()).start()
    request.addfinalizer(server.stop)
    host = play_both_games(server)
    (tmp_path / "list.txt").write_text("Tea or coffee?\nCats or dogs?\n")
    parlour("import", tmp_path / "list.txt", "--owner", "ana", env=server.env)
    parlour("backup", tmp_path / "backup.zip", env=server.env)

    assert submit(host.client, "/accounts/data/", username="ana", password=PASSWORD).status_code == 302

    count = "from accounts.models import User; print(User.objects.count())"
    assert parlour("manage", "shell", "-v0", "-c", count, env=server.env).stdout == "0\n"
    assert "Traceback" not in server.log.read_text()
