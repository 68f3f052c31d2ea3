"""Fixtures for the tests of accounts."""

import pytest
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
