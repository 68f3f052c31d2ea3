"""Fixtures for games by turns."""

import pytest

from tests.support.turn_players import START, ZONES, Friend, Friends


@pytest.fixture
def friends(make_user, make_deck, time_machine, run_jobs):
    """Returns a function that opens a room by turns. Those named in `guests` have no account."""
    time_machine.move_to(START, tick=False)

    def make(kind="number", count=3, guests=(), **settings):
        people = [Friend(name, None if name in guests else make_user(name.lower())) for name in list(ZONES)[:count]]
        deck = make_deck(30, kind=kind)
        return Friends(people, deck.slug, time_machine, run_jobs, **settings)

    return make
