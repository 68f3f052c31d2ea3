"""Fixtures for the tests of the API."""

import pytest
from django.test import Client

from accounts import tokens
from decks.models.moderation import CardRuling
from decks.pack import Card, Side


class ApiClient(Client):
    """A test client whose relative paths start at /api/v1/."""

    def generic(self, method, path, *args, **kwargs):
        return super().generic(method, path if path.startswith(("/", "http")) else f"/api/v1/{path}", *args, **kwargs)

    def send(self, method, path, body=None, **headers):
        """Sends `body` as JSON."""
        return getattr(self, method)(path, body or {}, content_type="application/json", headers=headers)

    def every(self, path):
        """Yields the results of every page of a list."""
        while path:
            page = self.get(path).json()
            yield from page["results"]
            path = page["next"]


@pytest.fixture
def api(db):
    return ApiClient()


@pytest.fixture
def api_as(db):
    def make(user, writes=True):
        return ApiClient(headers={"Authorization": f"Bearer {tokens.issue(user=user, name='test', writes=writes)[1]}"})

    return make


@pytest.fixture
def mine(api_as, owner):
    """An API client with the owner's token."""
    return api_as(owner)


@pytest.fixture
def mixed(make_deck):
    """A public deck with a two-sided card, a one-sided card and a black card."""
    cards = [
        Card(Side("Window or aisle?", ("Window", "Aisle")), Side("Where would you fly?"), id="both"),
        Card(Side("Tea or coffee?"), id="front"),
        Card(Side("A wicked secret?"), Side("A wickeder secret?"), adult=True, id="black"),
    ]
    return make_deck(cards, visibility="public", tags=("travel",))


@pytest.fixture
def rule(db):
    """Returns a function that stores a moderator's ruling on a card's side."""
    return lambda side, action: CardRuling.objects.create(key=side.key, action=action)
