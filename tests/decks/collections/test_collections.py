"""Making, ordering, sharing, playing and downloading a collection."""

import io
import json
import zipfile

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from accounts import suspension
from decks import publishing
from decks.collaboration import collection_edits
from decks.drafts import authoring
from decks.errors import Refused
from decks.library import collections
from decks.models import Deck, Visibility
from decks.models.collections import DeckCollection
from decks.pack import Card, Side
from decks.transfer import collection_zip
from tests.support.deck_editing import page_text


def signed_in(user):
    client = Client()
    client.force_login(user)
    return client


def collect(owner, *decks, visibility="link", title="Summer camp"):
    collection = collection_edits.create(owner=owner, title=title, decks=decks)
    collection_edits.update(collection=collection, title=title, description="", visibility=Visibility(visibility))
    return collection


def titles(user, collection):
    return [deck.title for deck in collections.shown_decks(user, collection)]


def zipped(response):
    with zipfile.ZipFile(io.BytesIO(response.getvalue())) as archive:
        return {name: json.loads(archive.read(name)) for name in archive.namelist()}


def test_a_collection_is_made_ordered_and_emptied_from_its_pages_and_a_second_tap_adds_nothing(owner, make_deck):
    client, decks = signed_in(owner), [make_deck(1, title=title) for title in "ABC"]
    for _ in range(2):
        page = client.post("/collections/new/", {"title": "Camp", "deck": [deck.slug for deck in decks[:2]]}).url
        client.post(f"/collections/new/?deck={decks[2].slug}", {"collection": page.split("/")[-2]})
    collection = DeckCollection.objects.get()
    first, _, last = collection.entries.all()
    for _ in range(2):
        client.post(f"{page}edit/", {"action": "move", "entry": last.pk, "position": 1})
    assert titles(owner, collection) == ["A", "C", "B"]
    for _ in range(2):
        client.post(f"{page}edit/", {"action": "remove", "entry": first.pk})
    assert titles(owner, collection) == ["C", "B"]
    client.post(f"{page}edit/", {"action": "delete"})
    assert (DeckCollection.objects.count(), Deck.objects.count()) == (0, 3)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("visibility", "expected"),
    [("link", ["Own public", "Own link", "Their public"]), ("public", ["Own public", "Their public"])],
)
def test_a_reader_sees_only_public_decks_and_in_a_link_collection_its_owners_link_decks(
    client, moderator, stranger, make_user, make_deck, visibility, expected
):
    other = make_user("other")
    decks = [
        make_deck(1, title=f"{whose} {shared}", visibility=shared, by=by)
        for whose, by in (("Own", moderator), ("Their", other))
        for shared in ("public", "link", "private")
        if (whose, shared) != ("Their", "private")
    ]
    collection = collect(moderator, *decks, visibility=visibility)
    assert titles(stranger, collection) == expected
    assert len(titles(moderator, collection)) == 5
    url = collection.get_absolute_url()
    assert [pack["title"] for pack in zipped(client.get(f"{url}download.zip")).values()] == expected
    pages = client.get(url).text + client.get("/collections/").text
    assert [deck.title for deck in decks if deck.slug in pages or deck.title in pages] == expected
    assert f"{len(expected)} decks" in pages


@pytest.mark.slow
@pytest.mark.parametrize(
    "hide",
    [
        lambda deck: publishing.replace_link(deck=deck),
        lambda deck: publishing.set_visibility(deck=deck, by=deck.owner, visibility=Visibility.PRIVATE),
        lambda deck: authoring.bin_deck(deck=deck),
        lambda deck: Deck.objects.filter(pk=deck.pk).update(taken_down=True),
        lambda deck: suspension.suspend(user=deck.owner),
    ],
)
def test_a_deck_that_is_withdrawn_is_hidden_even_from_the_collections_owner(stranger, make_deck, hide):
    deck = make_deck(1, title="Withdrawn")
    collection, client = collect(stranger, deck), signed_in(stranger)
    assert titles(stranger, collection) == ["Withdrawn"]
    hide(deck)
    deck.refresh_from_db()
    pages = "".join(client.get(collection.get_absolute_url() + end).text for end in ("", "edit/"))
    assert "no longer available" in pages
    assert "Withdrawn" not in pages
    assert deck.slug not in pages


def test_one_press_shares_the_owners_hidden_decks_but_never_a_replaced_link_unasked(owner, stranger, make_deck):
    decks = [make_deck(1, title="Draft", visibility="private", published=False), make_deck(1, title="Replaced")]
    untouched = make_deck(1, title="Kept private", visibility="private")
    collection = collect(owner, *decks, untouched)
    publishing.replace_link(deck=decks[1])
    assert titles(stranger, collection) == []
    assert "Share them by link" in signed_in(owner).get(collection.get_absolute_url()).text
    sharing = {"action": "share", "deck": [deck.slug for deck in decks]}
    signed_in(owner).post(f"{collection.get_absolute_url()}edit/", sharing)
    assert titles(stranger, collection) == ["Draft", "Replaced"]


def test_its_owner_is_told_of_unpublished_changes_and_two_presses_publish_them_once(owner, make_deck):
    client, deck = signed_in(owner), make_deck(1)
    url = collect(owner, deck).get_absolute_url()
    assert "Publish them" not in client.get(url).text
    authoring.merge_cards(deck=deck, cards=[Card(Side("New?"))])
    assert "Publish them" in client.get(url).text
    for _ in range(2):
        client.post(f"{url}edit/", {"action": "publish", "deck": deck.slug})
    assert deck.versions.count() == 2


def test_only_its_owner_opens_a_private_collection_or_changes_a_shared_one(client, owner, stranger):
    private, shared = collect(owner, visibility="private", title="Private"), collect(owner)
    other, url = signed_in(stranger), shared.get_absolute_url()
    assert [other.get(private.get_absolute_url() + end).status_code for end in ("", "edit/", "download.zip")] == [
        404
    ] * 3
    assert other.post(f"{url}edit/", {"action": "delete"}).status_code == 403
    assert client.get(url)["X-Robots-Tag"] == "noindex"
    collection_edits.replace_link(collection=shared)
    assert client.get(url).status_code == 404
    suspension.suspend(user=owner)
    assert client.get(shared.get_absolute_url()).status_code == 404


def test_a_deck_that_the_owner_cannot_read_is_not_added(stranger, make_deck):
    collection, private = collect(stranger), make_deck(1, visibility="private")
    adding = {"action": "add", "deck": private.slug}
    assert signed_in(stranger).post(f"{collection.get_absolute_url()}edit/", adding).status_code == 404
    with pytest.raises(Refused):
        collection_edits.add_deck(collection=collection, deck=private)


def test_the_zip_has_black_cards_only_for_adults_and_is_refused_past_its_limit(client, owner, make_deck, monkeypatch):
    cards = [Card(Side("Tea?")), Card(Side("Tequila?"), adult=True)]
    url = f"{collect(owner, make_deck(cards), make_deck(cards)).get_absolute_url()}download.zip"
    assert {name: len(pack["cards"]) for name, pack in zipped(client.get(url)).items()} == {
        "01-road-trip-v1.json": 1,
        "02-road-trip-v1.json": 1,
    }
    assert [len(pack["cards"]) for pack in zipped(signed_in(owner).get(url)).values()] == [2, 2]
    monkeypatch.setattr(collection_zip, "MAX_MEGABYTES", 0)
    assert "Download them one at a time." in client.get(url, follow=True).text


def test_the_limits_on_decks_and_collections_are_named(owner, make_deck, monkeypatch):
    monkeypatch.setattr(collection_edits, "MAX_DECKS", 1)
    monkeypatch.setattr(collection_edits, "MAX_COLLECTIONS", 1)
    decks = [make_deck(1), make_deck(1)]
    with pytest.raises(Refused, match="at most 1 decks"):
        collect(owner, *decks)
    collect(owner, decks[0])
    with pytest.raises(Refused, match="may have 1 collections"):
        collect(owner, title="Another")


def test_its_pages_run_as_many_queries_for_four_decks_as_for_one(client, moderator, make_deck):
    def queries(count):
        decks = [make_deck(1, visibility="public") for _ in range(count)]
        url = collect(moderator, *decks, visibility="public", title=f"{count} decks").get_absolute_url()
        with CaptureQueriesContext(connection) as captured:
            assert client.get(url).status_code == client.get("/collections/").status_code == 200
        return len(captured)

    assert queries(1) == queries(4)


def test_the_owner_of_a_public_collection_is_told_which_decks_visitors_do_not_see(owner, make_deck):
    decks = make_deck(1, title="Listed", visibility="public"), make_deck(1, title="Ours")
    page = signed_in(owner).get(collect(owner, *decks, visibility="public").get_absolute_url())
    assert page_text(page, "#unlisted b") == "Ours"
