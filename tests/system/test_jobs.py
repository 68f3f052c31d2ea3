"""Jobs in real processes, which are killed in the middle of their work."""

import re
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager

import httpx
import lxml.html
import psutil
import psycopg
import pytest

from tests.support.forms import submit
from tests.support.mail_and_oidc import MailServer
from tests.support.programs import wait_for_port
from tests.support.server import PASSWORD, Server, environment

pytestmark = pytest.mark.own_database
JOBS = "django_tasks_database_dbtaskresult"
BROWSER = {"Accept": "text/html"}
MAYAS_DECK = """
from accounts.models import User
from decks import publishing
from decks.drafts import authoring
from decks.pack import Card, Kind, Pack, Side

maya = User.objects.create_user("maya", password=%r)
cards = tuple(Card(Side(f"Front {n}?"), Side(f"Back {n}?")) for n in range(%d))
deck = authoring.create_deck(owner=maya, pack=Pack("Mine", Kind.PERSONAL, cards))
print(deck.slug)
"""


def eventually(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return found


def value(server, query):
    with closing(sqlite3.connect(server.folder / "parlour.sqlite3", timeout=30)) as database:
        return database.execute(query).fetchone()[0]


def worker_of(server):
    def find():
        children = psutil.Process(server.process.pid).children()
        return [child for child in children if not ended(child) and "worker" in child.cmdline()]

    [only_worker] = eventually(find)
    return only_worker


def idle_worker(server):
    """The worker, once its first sweep is over, so that suspending it holds no lock."""
    eventually(lambda: value(server, f"SELECT count(*) FROM {JOBS} WHERE status = 'SUCCESSFUL'"))
    return worker_of(server)


def ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@contextmanager
def started(server, *arguments):
    process = subprocess.Popen([sys.executable, "-m", *arguments], env=environment(server.env))
    try:
        yield process
    finally:
        process.terminate()
        process.wait(30)


@contextmanager
def signed_in(server):
    with httpx.Client(base_url=server.url, follow_redirects=True, timeout=90, headers=BROWSER) as browser:
        submit(browser, "/accounts/login/", login="maya", password=PASSWORD)
        yield browser


@pytest.fixture(scope="module")
def migrated(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("migrated"))
    server.run("manage", "migrate")
    return server.folder


@pytest.fixture
def site(tmp_path, migrated):
    shutil.copytree(migrated, tmp_path, dirs_exist_ok=True)
    server = Server(tmp_path)
    yield server
    if hasattr(server, "process"):
        server.stop()


def press_import(browser, preview):
    [form] = lxml.html.fromstring(browser.get(preview).text).cssselect("form#preview")
    return browser.post(preview, data=dict(form.form_values()) | {"import": ""})


def test_a_killed_import_leaves_nothing_to_see_and_then_happens_once(site):
    site.python(MAYAS_DECK % (PASSWORD, 1))
    site.start()
    with signed_in(site) as maya:
        preview = submit(maya, "/decks/import/", text="\n".join(f"Question {n}?" for n in range(8000))).url
        worker = idle_worker(site)
        worker.suspend()
        assert "Waiting for its turn" in press_import(maya, preview).text
        before = value(site, "SELECT count(*) FROM decks_card")
        worker.resume()
        eventually(lambda: value(site, "SELECT count(*) FROM decks_card") > before)
        site.kill()
        worker.kill()
        mine = "FROM decks_deck WHERE owner_id IS NOT NULL AND title <> 'Mine'"
        assert value(site, f"SELECT count(*) {mine}") == 0
        site.start()
        assert "Importing your cards" in maya.get(preview).text
        eventually(lambda: value(site, "SELECT imported FROM decks_upload"))
        assert "8,000 cards were added" in maya.get(preview).text
        assert value(site, f"SELECT group_concat(draft_cards) {mine} AND latest_id IS NOT NULL") == "8000"


def test_a_killed_swap_leaves_every_card_as_it_was(site):
    site.python(MAYAS_DECK % (PASSWORD, 4000))
    swap = (
        "from decks.drafts.card_edits import *; deck = Deck.objects.get();"
        "swap_sides(deck=deck, uids=[row.uid for row in deck.cards.kept()], adult=True)"
    )
    swapped = "SELECT count(*) FROM decks_card c WHERE standard LIKE 'Back%'"
    seen = f"{swapped} AND generation = (SELECT generation FROM decks_deck WHERE id = c.deck_id)"
    with started(site, "config", "manage", "shell", "--command", swap) as process:
        eventually(lambda: value(site, swapped))
        process.kill()
    assert value(site, seen) == 0
    site.python(swap)
    assert value(site, seen) == 4000


def test_a_worker_killed_while_deleting_an_account_is_replaced_and_ends_with_its_server(site):
    slug = site.python(MAYAS_DECK % (PASSWORD, 5000) + "publishing.publish(deck=deck, by=maya, visibility='link')")
    site.start()
    with signed_in(site) as maya:
        worker = idle_worker(site)
        worker.suspend()
        assert "Deleting your account" in submit(maya, "/accounts/data/", username="maya", password=PASSWORD).text
        assert maya.get(f"/decks/{slug}/").status_code == 404
        before = value(site, "SELECT count(*) FROM decks_versioncard")
        worker.resume()
        eventually(lambda: value(site, "SELECT count(*) FROM decks_versioncard") < before)
        worker.kill()
        assert value(site, "SELECT count(*) FROM accounts_user") == 1
        eventually(lambda: value(site, f"SELECT status = 'SUCCESSFUL' FROM {JOBS} WHERE task_path LIKE '%deletion'"))
        assert "Your account is deleted" in maya.get("/accounts/data/deleting/").text
    assert value(site, "SELECT count(*) FROM accounts_user") == 0
    second = worker_of(site)
    site.kill()
    eventually(lambda: ended(second), 15)


def test_a_mail_waits_unreadable_while_its_server_is_down_and_then_arrives(site, tmp_path):
    mail = MailServer(tmp_path)
    site.env |= mail.env | {"PARLOUR_METRICS_TOKEN": "t" * 40}
    site.start()
    with httpx.Client(base_url=site.url, follow_redirects=True, timeout=90) as browser:
        submit(browser, "/accounts/signup/", username="maya", email="maya@example.org", password1=PASSWORD)
        eventually(lambda: "will be tried again" in site.log.read_text())
        assert "ConnectionRefusedError" in site.run("jobs").stdout
        assert (
            'parlour_jobs{state="failed"} 0'
            in browser.get("/metrics", headers={"Authorization": "Bearer " + "t" * 40}).text
        )
        assert not re.search("maya|confirm", value(site, f"SELECT group_concat(args_kwargs) FROM {JOBS}"))
        with mail:
            site.run("jobs", "--retry")
            message = mail.inbox.get(timeout=90)
            site.stop()
    assert (message["To"], mail.inbox.empty()) == ("maya@example.org", True)


NOTICE = """
from django.core.mail import EmailMessage
from accounts import mail
for n in range(%d):
    mail.send_on_commit(EmailMessage(str(n), "Hello", to=["maya@example.org"]))
"""


def test_a_script_sends_its_own_mail_and_another_asgi_server_starts_a_worker(site, tmp_path):
    with MailServer(tmp_path) as mail:
        site.env |= mail.env
        site.python(NOTICE % 1)
        assert mail.inbox.get_nowait()["Subject"] == "0"
        Server(tmp_path, **site.env, PARLOUR_WORKER="separate").python(NOTICE % 1)
        assert mail.inbox.empty()
        with started(site, "uvicorn", "config.asgi:application", "--port", str(site.port)) as uvicorn:
            assert wait_for_port(site.port, uvicorn)
            assert mail.inbox.get(timeout=90)["Subject"] == "0"


def test_two_workers_on_postgresql_share_the_jobs_and_run_each_once(tmp_path, postgres):
    with MailServer(tmp_path, seconds_each=0.05) as mail:  # or one worker could finish before the other looks
        site = Server(tmp_path, **mail.env, DATABASE_URL=postgres.new_database(), PARLOUR_WORKER="separate")
        site.run("jobs")
        with (
            started(site, "config", "worker"),
            started(site, "config", "worker"),
            psycopg.connect(site.env["DATABASE_URL"], autocommit=True) as database,
        ):

            def ask(query):
                return database.execute(query).fetchone()[0]

            polling = f"query LIKE 'SELECT DISTINCT%{JOBS}%' AND datname = current_database()"
            eventually(lambda: ask(f"SELECT count(*) FROM pg_stat_activity WHERE {polling}") >= 2)
            site.python(NOTICE % 100)
            sent = f"FROM {JOBS} WHERE queue_name = 'mail' AND status = 'SUCCESSFUL'"
            eventually(lambda: ask(f"SELECT count(*) {sent}") == 100)
            assert ask(f"SELECT count(DISTINCT worker_ids) {sent}") == 2
    assert sorted(int(message["Subject"]) for message in mail.inbox.queue) == list(range(100))
