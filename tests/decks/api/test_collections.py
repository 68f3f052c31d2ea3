"""Collections through the API."""

import pytest

from accounts.models import Scope
from decks.drafts import authoring


@pytest.fixture
def curator(api_as, owner):
    return api_as(owner, scopes=[Scope.COLLECTIONS])


def titles(response):
    return [deck["title"] for deck in response.json()["decks"]]


def test_a_collection_is_made_reordered_shared_and_deleted(curator, api, make_deck):
    listed, private = make_deck(title="Listed", visibility="public"), make_deck(title="Private", visibility="private")
    made = curator.send("post", "collections/", {"title": "Friday", "decks": [listed.slug, private.slug]})
    address = made["Location"]
    assert (made.status_code, titles(made), api.get(address).status_code) == (201, ["Listed", "Private"], 404)
    assert list(curator.every("collections/?mine=true")) == [made.json()]

    changed = curator.send("patch", address, {"decks": [private.slug, listed.slug], "visibility": "link"})
    assert (titles(changed), titles(api.get(address))) == (["Private", "Listed"], ["Listed"])
    assert titles(curator.send("patch", address, {"decks": [private.slug]})) == ["Private"]
    assert curator.send("patch", address, {"visibility": "public"}).status_code == 200
    assert list(api.every("collections/")) == []  # until a moderator approves it

    assert curator.delete(address).status_code == 204
    assert curator.get(address).json()["detail"] == "There is no such collection, or you may not see it."


def test_a_deck_that_may_not_be_seen_makes_no_collection(curator, make_deck, stranger):
    theirs = make_deck(visibility="private", by=stranger)
    refused = curator.send("post", "collections/", {"title": "Friday", "decks": [theirs.slug]})
    assert (refused.status_code, refused.json()["errors"][0]["field"]) == (400, "decks")
    assert list(curator.every("collections/?mine=true")) == []


def test_two_collections_may_have_one_title(curator):
    assert len({curator.send("post", "collections/", {"title": "Friday"}).json()["id"] for _ in range(2)}) == 2


def test_a_new_list_keeps_a_deck_that_is_out_of_sight_for_now(curator, make_deck, stranger):
    away, other = make_deck(title="Away", visibility="public", by=stranger), make_deck(title="Other")
    address = curator.send("post", "collections/", {"title": "Friday", "decks": [away.slug]})["Location"]
    authoring.bin_deck(deck=away)
    assert titles(curator.send("patch", address, {"decks": [other.slug]})) == ["Other"]
    authoring.unbin_deck(deck=away)
    assert titles(curator.get(address)) == ["Other", "Away"]
