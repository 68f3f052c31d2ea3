"""Fixtures for the tests of the API."""

import pytest

from decks.models.moderation import CardRuling
from decks.pack import Card, Side
from tests.support.api_client import ApiClient


@pytest.fixture
def api(db):
    return ApiClient()


@pytest.fixture
def api_as(db):
    return ApiClient.of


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
