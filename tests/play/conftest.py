import pytest
from django.test import Client

from decks import starter
from tests.support.http_players import HttpPlayer

NAMES = ("Ana", "Bo", "Cy", "Di", "Ed", "Flo")


@pytest.fixture
def starters(db):
    starter.load()


@pytest.fixture
def host(client, owner):
    client.force_login(owner)
    return HttpPlayer(client, NAMES[0])


@pytest.fixture
def gather(host):
    """A room with this many people in it, its host first."""

    def make(deck, count=3, **settings):
        room = host.host(getattr(deck, "slug", deck), **settings)
        return [host, *(HttpPlayer(Client(), name, room).join() for name in NAMES[1:count])]

    return make
