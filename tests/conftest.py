"""Hooks and fixtures for all the tests."""

import functools
import gc
import os
import shutil

import pytest
from django.conf import settings
from django.core.cache import cache
from django.utils import translation
from playwright.sync_api import expect, sync_playwright

from accounts.branding import reading
from decks import publishing
from decks.caching import results
from decks.drafts import authoring
from decks.models import Visibility
from decks.pack import Card, Kind, Pack, Side
from jobs import running
from tests.support import browsing, programs
from tests.support.server import PASSWORD, Server

ON_POSTGRES = os.environ.get("PARLOUR_TEST_DATABASE") == "postgres"
# Every fixture that starts a server or a browser is one of these, or takes one of them.
LIVE_FIXTURES = {"chromium", "live_server", "new_server", "postgres", "redis"}
DATABASE_FIXTURES = {"db", "django_db_setup", "new_server"}
LIVE_MARKERS = ("browser", "own_database", "slow")


def pytest_configure(config):
    config.addinivalue_line("markers", "live: starts a server, a browser or another program; run by `make test-live`")
    config.addinivalue_line("markers", "slow: takes over half a second; run by `make test-live`")
    config.addinivalue_line("markers", "postgres_only: means nothing on SQLite; run by `make test-postgres`")


def suits_the_database(item):
    """The run on PostgreSQL leaves out the tests that never reach it."""
    if item.get_closest_marker("postgres_only"):
        return ON_POSTGRES
    return not ON_POSTGRES or item.get_closest_marker("django_db") or DATABASE_FIXTURES & set(item.fixturenames)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Marks the tests of `make test-live` by their folder and their fixtures, before `-m` selects."""
    items[:] = filter(suits_the_database, items)
    for item in items:
        if item.path.parent.name == "browser" or "chromium" in item.fixturenames:
            item.add_marker("browser")
        if {"postgres", "redis"} & set(item.fixturenames):
            item.add_marker("own_database")
        if LIVE_FIXTURES & set(item.fixturenames) or any(map(item.get_closest_marker, LIVE_MARKERS)):
            item.add_marker("live")


def pytest_collection_finish():
    """Keeps the garbage collector from scanning every module and test again."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """Turns a skip into a failure under CI, where every program should be installed."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"Under CI a skip is a failure: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def empty_cache():
    cache.clear()
    results.clear()
    reading.latest = reading.Branding()


@pytest.fixture(autouse=True)
def default_language():
    """A request leaves its language active in the thread that made it."""
    translation.deactivate()


@pytest.fixture
def run_jobs(db):
    """Returns a function that runs the jobs that are due, and those that they enqueue. A job's error fails the test."""

    def run():
        while attempt := running.claim(running.due()):
            if error := running.run(attempt):
                raise error

    return run


# Programs


@pytest.fixture(scope="session")
def postgres():
    started = programs.Postgres()
    yield started
    started.remove()


@pytest.fixture
def redis():
    started = programs.Redis()
    yield started
    started.stop()


@pytest.fixture(scope="session")
def django_db_modify_db_settings(request):
    if ON_POSTGRES:
        settings.DATABASES["default"]["PORT"] = request.getfixturevalue("postgres").port


@pytest.fixture(scope="session")
def new_server(request, tmp_path_factory):
    """Returns a factory of unstarted servers, each with its own database of the kind that this run uses.

    Unless it is to be `empty`, that is a copy of one with the tables and the starter decks, which take seconds to make.
    """
    postgres = request.getfixturevalue("postgres") if ON_POSTGRES else None

    @functools.cache
    def template():
        server = make(empty=True)
        server.run("manage", "migrate")
        server.python("from decks import starter; starter.load()")
        return server

    def make(*args, empty=False, **env):
        folder = tmp_path_factory.mktemp("data")
        if "DATABASE_URL" not in env and postgres:
            env["DATABASE_URL"] = postgres.new_database(copy_of="" if empty else template().env["DATABASE_URL"])
        elif "DATABASE_URL" not in env and not empty:
            for path in template().folder.glob("parlour.sqlite3*"):
                shutil.copy(path, folder)
        return Server(folder, *args, **env)

    return make


@pytest.fixture(scope="module")
def server(new_server):
    """A server with the default settings. Each test file gets its own, so that none sees another's data."""
    started = new_server().start()
    yield started
    started.stop()
    assert "Traceback" not in started.log.read_text(), started.log.read_text()


@pytest.fixture(scope="module")
def chromium():
    # Playwright runs an event loop in this thread, and Django refuses queries while one runs. Hence the module scope.
    with sync_playwright() as playwright:
        program = programs.find("chromium", "chromium-browser", "google-chrome")
        expect.set_options(timeout=15_000)
        yield playwright.chromium.launch(executable_path=program, args=browsing.FLAGS)


@pytest.fixture
def new_page(chromium, server):
    """Opens pages in separate browser contexts. A script error or a breach of the content policy fails the test."""
    contexts, errors = [], []

    def make(device=browsing.DESKTOP, **options):
        contexts.append(chromium.new_context(**{"base_url": server.url, "reduced_motion": "reduce"} | device | options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
        return page

    yield make
    for context in contexts:
        context.close()
    assert errors == []


# Users and decks


@pytest.fixture
def make_user(django_user_model):
    return lambda name, **fields: django_user_model.objects.create_user(name, password=PASSWORD, **fields)


@pytest.fixture
def owner(make_user):
    return make_user("owner", is_adult=True)


@pytest.fixture
def stranger(make_user):
    return make_user("stranger")


@pytest.fixture
def moderator(make_user):
    return make_user("moderator", is_moderator=True, is_adult=True)


@pytest.fixture
def make_deck(owner, moderator):
    """Returns a factory of decks. `cards` is a list, or how many to make up. A public deck is already approved."""

    def make(cards=3, *, visibility="link", published=True, by=owner, title="Road trip", kind="personal", **details):
        if isinstance(cards, int):
            cards = [Card(Side(f"Standard question {n}?"), Side(f"Extended question {n}?")) for n in range(cards)]
        deck = authoring.create_deck(owner=by, pack=Pack(title, Kind(kind), tuple(cards), **details))
        if published:
            publishing.publish(deck=deck, by=by)
        publishing.set_visibility(deck=deck, by=moderator, visibility=Visibility(visibility))
        deck.refresh_from_db()
        return deck

    return make
