import gzip

import pytest
from django.test import Client

from decks.collaboration import coauthors
from decks.models.collaboration import InviteLink

pytestmark = pytest.mark.django_db


@pytest.fixture
def browser(owner):
    client = Client(headers={"Accept-Encoding": "gzip"})
    client.force_login(owner)
    return client


def is_compressed(response):
    assert response.status_code == 200
    return response.has_header("Content-Encoding")


@pytest.mark.slow
def test_pages_are_compressed_to_a_length_that_varies(browser, make_deck):
    deck = make_deck()
    for page in ("", "draw/", "edit/"):
        assert b"Standard question" in gzip.decompress(browser.get(deck.get_absolute_url() + page).content)
    lists = [browser.get("/api/v1/").content for _ in range(8)]
    assert len(set(map(gzip.decompress, lists))) == 1
    assert len(set(map(len, lists))) > 1


def test_a_client_that_refuses_gzip_gets_none(client):
    assert not is_compressed(client.get("/", headers={"Accept-Encoding": "gzip;q=0"}))


def test_no_page_with_a_secret_is_compressed(browser, make_deck):
    deck = make_deck(20)
    coauthors.set_invite_link(deck=deck, on=True)
    sharing = browser.get(f"/decks/{deck.slug}/sharing/")
    assert InviteLink.objects.get().token in sharing.text
    assert not is_compressed(sharing)
    room = browser.post("/r/new/", {"deck": deck.slug}).url
    for page in (room, "/accounts/tokens/", "/accounts/2fa/"):
        assert not is_compressed(browser.get(page)), page


def test_a_page_that_another_site_asks_for_with_the_readers_cookies_is_not_compressed(browser):
    asked = {"Accept-Encoding": "gzip", "Sec-Fetch-Site": "cross-site"}
    assert not is_compressed(browser.get("/decks/?q=guess", headers=asked))
    assert is_compressed(Client().get("/decks/?q=guess", headers=asked))


def test_an_export_keeps_its_strong_etag(browser, make_deck):
    address = f"/api/v1/decks/{make_deck(20).slug}/export.json"
    first = browser.get(address)
    assert first["ETag"].startswith('"')
    assert not is_compressed(first)
    assert browser.get(address, headers={"If-None-Match": first["ETag"]}).status_code == 304
