"""Creating, changing and publishing decks through the API."""

import json

import httpx
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from decks.drafts import authoring
from decks.models import Deck
from decks.models.collaboration import CoAuthor

PACK = {"title": "Sums", "kind": "number", "cards": [{"id": "a", "standard": {"text": "How many?", "range": [1, 5]}}]}
LONG = {"standard": {"text": "x" * 301}}


def texts(pack):
    return [card["standard"]["text"] for card in pack["cards"]]


def test_a_pack_is_stored_published_shared_and_deleted(api, mine):
    made = mine.send("post", "decks/", PACK | {"colour": "red"})
    deck = made.json()
    assert (made.status_code, deck["visibility"], deck["version"], deck["card_count"]) == (201, "private", None, 1)
    assert "colour" in deck["warnings"][0]
    path = made["Location"]
    assert "POST versions/" in mine.get(f"{path}export.json").json()["detail"]
    changed = mine.send("patch", path, {"title": "Better sums", "tags": ["Maths"], "visibility": "link"}).json()
    assert (changed["title"], changed["tags"], changed["visibility"]) == ("Better sums", ["maths"], "link")
    published = mine.send("post", f"{path}versions/", {"note": "First"})
    assert (published.status_code, published.json()["version"], published.json()["note"]) == (201, 1, "First")
    assert mine.generic("POST", f"{path}versions/").json()["version"] == 2
    assert api.get(published["Location"]).json()["cards"] == [PACK["cards"][0] | {"adult": False}]
    assert mine.delete(path).status_code == 204
    assert api.get(path).status_code == mine.get(path).status_code == 404


def test_an_uploaded_file_becomes_a_deck(mine):
    file = SimpleUploadedFile("sums.json", json.dumps(PACK).encode())
    deck = mine.post("decks/", {"file": file, "title": "Renamed"}).json()
    assert (deck["title"], deck["card_count"]) == ("Renamed", 1)
    assert mine.post("decks/", {"title": "No file"}).json()["errors"][0]["field"] == "file"


def test_a_body_sent_in_chunks_is_read(server):
    token = server.run("adduser", "chunker", "--token", input="").stdout.split()[-1]
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    with httpx.Client(headers=headers, trust_env=False, timeout=60) as client:
        deck = client.post(f"{server.url}/api/v1/decks/", content=iter([json.dumps(PACK).encode()])).headers["Location"]
        assert client.patch(deck, content=iter([b'{"title": ', b'"New"}'])).json()["title"] == "New"


def test_a_bad_row_is_named_and_stores_nothing_unless_it_may_be_skipped(mine):
    pack = PACK | {"cards": [*PACK["cards"], LONG]}
    refused = mine.send("post", "decks/", pack)
    assert (refused.status_code, [error["row"] for error in refused.json()["errors"]]) == (400, [2])
    assert not Deck.objects.exists()
    made = mine.send("post", "decks/?skip_bad=true", pack).json()
    assert (made["card_count"], made["skipped"]) == (1, refused.json()["errors"])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        ("{", 400, "line 1"),
        ("[]", 400, "JSON object"),
        (b"\xff\xfe\xff", 400, "UTF-8"),
        (json.dumps(PACK | {"format_version": 2}), 400, "newer"),
        (json.dumps({"kind": "number", "cards": []}), 400, "title"),
        ("[" * 21 + "]" * 21, 400, "20 levels"),
        ("[" * 200_000, 400, "20 levels"),
        (json.dumps(PACK | {"cards": [{}] * 10_001}), 400, "10,000"),
        ("[" + "[]," * 1_000_000 + "[]]", 400, "values"),
        (" " * (16 * 1024 * 1024 + 1), 413, "16 MB"),
    ],
    ids=range(10),
)
def test_a_body_that_is_no_pack_is_refused_with_its_cause(mine, body, status, words):
    response = mine.send("post", "decks/", body)
    assert (response.status_code, words in response.json()["detail"]) == (status, True), response.json()
    assert not Deck.objects.exists()


@pytest.mark.slow
def test_a_lone_surrogate_anywhere_in_a_body_causes_no_server_error(mine, mixed):
    half, path = "\ud800\x00", f"decks/{mixed.slug}/"
    names = [half, "title", "kind", "language", "license", "tags", "authors", "note", "visibility", "id", "adult"]
    for odd in ({name: value} for name in names for value in (half, [half], {half: half})):
        pack = PACK | odd | {"cards": [PACK["cards"][0] | odd]}
        for method, where, body in (("post", "decks/", pack), ("patch", path, odd), ("post", f"{path}versions/", odd)):
            assert mine.send(method, where, json.dumps(body)).status_code in (200, 201, 400)


@pytest.mark.slow
@pytest.mark.parametrize("to", ["json", "csv", "xlsx"])
def test_an_export_uploads_as_the_same_cards(mine, mixed, to):
    file = SimpleUploadedFile(f"deck.{to}", mine.get(f"decks/{mixed.slug}/export.{to}?adult=include").content)
    copy = mine.post("decks/", {"file": file})["Location"]
    assert mine.get(f"{copy}draft/").json()["cards"] == mine.get(f"decks/{mixed.slug}/draft/").json()["cards"]


def test_writing_needs_an_authors_write_token(api, api_as, owner, stranger, mixed):
    path = f"decks/{mixed.slug}/"
    writes = [("patch", path), ("delete", path), ("put", f"{path}draft/"), ("post", f"{path}versions/")]
    for caller, status in ((api, 401), (api_as(owner, writes=False), 403), (api_as(stranger), 403)):
        assert {caller.send(method, where, PACK).status_code for method, where in writes} == {status}
    assert api.send("post", "decks/", PACK)["WWW-Authenticate"] == "Bearer"
    assert api_as(stranger).get(f"{path}draft/").status_code == 403


def test_a_refused_change_leaves_the_rest_of_it_undone(api_as, mine, stranger, mixed):
    CoAuthor.objects.create(deck=mixed, user=stranger, accepted_at=timezone.now())
    path, coauthor = f"decks/{mixed.slug}/", api_as(stranger)
    assert coauthor.send("patch", path, {"title": "Taken", "visibility": "private"}).status_code == 403
    assert coauthor.delete(path).status_code == 403
    for body, field in (({"titel": "x"}, "titel"), ({"language": "?"}, "language"), ({"kind": "number"}, "kind")):
        assert mine.send("patch", path, body | {"visibility": "private"}).json()["errors"][0]["field"] == field
    mixed.refresh_from_db()
    assert (mixed.title, mixed.visibility) == ("Road trip", "public")


def test_a_stale_if_match_changes_nothing(mine, mixed):
    path = f"decks/{mixed.slug}/draft/"
    read = mine.get(path)
    assert mine.get(path, headers={"If-None-Match": read["ETag"]}).status_code == 304
    shorter = read.json() | {"cards": read.json()["cards"][1:]}
    saved = mine.send("put", path, shorter, if_match=read["ETag"])
    assert saved.status_code == 200
    for stale in (read["ETag"], '"other"', "nonsense"):
        assert mine.send("put", path, read.json(), if_match=stale).status_code == 412
    assert mine.get(path).json() == shorter
    assert mine.send("put", path, read.json(), if_match=f"W/{saved['ETag']}").status_code == 200
    assert mine.get(path).json() == read.json()


@pytest.mark.parametrize("adult", [True, False])
def test_putting_back_a_copy_without_its_black_cards_keeps_them(mine, owner, mixed, adult):
    owner.is_adult = adult
    owner.save()
    path = f"decks/{mixed.slug}/draft/"
    draft = mine.get(f"{path}?adult=exclude" if adult else path).json()
    assert (texts(draft), draft["omitted_adult"]) == (["Window or aisle?", "Tea or coffee?"], 1)
    mine.send("put", path, draft | {"cards": draft["cards"][:1]})
    assert [card.id for card in authoring.draft_as_pack(mixed).cards] == ["both", "black"]


def test_a_write_without_the_trailing_slash_is_refused_and_a_read_is_redirected(mine):
    refused = mine.send("post", "decks", PACK)
    assert (refused.status_code, refused.json()["code"]) == (404, "not_found")
    assert mine.get("decks?kind=number")["Location"] == "/api/v1/decks/?kind=number"
