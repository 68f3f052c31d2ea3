"""Fixtures for the tests of decks."""

import pytest
from django.test import Client

from decks.collaboration import coauthors
from tests.support.deck_editing import card


@pytest.fixture
def deck(make_deck):
    return make_deck([card("a"), card("b"), card("c")])


@pytest.fixture
def as_user():
    def sign_in(user):
        client = Client()
        client.force_login(user)
        return client

    return sign_in


@pytest.fixture
def author(as_user, owner):
    return as_user(owner)


@pytest.fixture
def coauthor(make_user, deck, owner):
    """A co-author of `deck` who has not confirmed being 18 or over."""
    user = make_user("coauthor")
    coauthors.invite(deck=deck, name=user.username, by=owner)
    coauthors.accept(deck=deck, user=user)
    return user
