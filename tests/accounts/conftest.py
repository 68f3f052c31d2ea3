"""Fixtures for the tests of accounts."""

from datetime import UTC, datetime, timedelta

import pytest
import time_machine
from django.test import Client

from accounts import users
from accounts.models import Role
from tests.support.server import PASSWORD


@pytest.fixture
def admin(db):
    return users.add(name="admin", password=PASSWORD, role=Role.ADMIN)


@pytest.fixture
def browser_of(db):
    """Returns a factory of clients that have signed in through the form."""

    def make(user):
        client = Client()
        assert client.post("/accounts/login/", {"login": user.username, "password": PASSWORD}).status_code == 302
        return client

    return make


@pytest.fixture
def dropped(monkeypatch):
    """The ids of the accounts whose sockets the rooms were told to drop."""
    ids = []
    monkeypatch.setattr("play.rooms.moderation.drop_sockets", lambda user: ids.append(user.pk))
    return ids


@pytest.fixture
def clock():
    """Stops the time at noon, UTC, on a day in winter."""
    with time_machine.travel(datetime(2027, 1, 15, 12, tzinfo=UTC), tick=False) as traveller:
        yield traveller


@pytest.fixture
def after(clock, run_jobs):
    """Returns a function that lets some time pass, and runs the jobs that are then due."""

    def wait(**duration):
        clock.shift(timedelta(**duration))
        run_jobs()

    return wait
