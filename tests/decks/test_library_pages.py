import pytest

from decks import starter

pytestmark = pytest.mark.django_db


def test_the_pages_open(client, make_deck, owner):
    starter.load()
    make_deck(visibility="public")
    for url in [
        "/",
        "/decks/",
        "/decks/?q=hotel+roo&kind=personal&sort=newest",
        "/decks/in-your-head/",
        "/people/owner/",
    ]:
        assert (b"Road trip" if "people" in url else b"hotel") in client.get(url).content
