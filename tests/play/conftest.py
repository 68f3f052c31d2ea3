"""Fixtures for the tests of rooms and games."""

import pytest
from django.test import Client

from decks import starter
from decks.kinds import DECK_KINDS
from tests.support.http_players import HttpPlayer

NAMES = ("Ana", "Bo", "Cy", "Di", "Ed", "Flo")


@pytest.fixture
def starters(db):
    starter.load([starter.slug_for(kind, "en") for kind in DECK_KINDS if starter.slug_for(kind, "en")])


@pytest.fixture
def host(client, owner):
    client.force_login(owner)
    return HttpPlayer(client, NAMES[0])


@pytest.fixture
def gather(host):
    """Returns a function that opens a room with `count` players, and returns them with the host first."""

    def make(deck, count=3, **settings):
        room = host.host(getattr(deck, "slug", deck), **settings)
        return [host, *(HttpPlayer(Client(), name, room).join() for name in NAMES[1:count])]

    return make
