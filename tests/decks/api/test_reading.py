"""Listing, reading, exporting and drawing from decks through the API."""

import codecs
import csv
import io
import zipfile
from datetime import timedelta

import jsonschema
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from decks import access, publishing
from decks.drafts import authoring
from decks.formats.writers import FORMATS, write
from decks.models import Deck
from decks.models.moderation import CardRuling
from decks.pack import Card, Side
from decks.transfer import file_cache


def ids(items):
    return [item["id"] for item in items]


def test_the_list_has_listed_decks_alone_as_they_were_approved(api, mixed, make_deck, owner):
    make_deck(visibility="link"), make_deck(visibility="private")
    authoring.update_details(deck=mixed, title="Not reviewed")
    publishing.publish(deck=mixed, by=owner)
    [item] = api.every("decks/")
    expected = {"id": mixed.slug, "title": "Road trip", "version": 1, "card_count": 2, "adult_count": 1}
    assert item.items() >= expected.items()
    assert api.get(f"decks/{mixed.slug}/").json() == item
    assert [version["version"] for version in api.every(f"decks/{mixed.slug}/versions/")] == [1]
    assert api.get(f"decks/{mixed.slug}/export.json?version=2").status_code == 404


def test_each_filter_narrows_the_list(api, mixed, make_deck, stranger):
    between = timezone.now()
    other = make_deck(visibility="public", by=stranger, kind="number", language="fr-CA", title="Soirée")
    for query, deck in {
        "search=aisle": mixed,
        "search=soiree": other,
        "kind=number": other,
        "language=fr": other,
        "tag=travel": mixed,
        "author=STRANGER": other,
        f"updated_since={between.isoformat()}": other,
    }.items():
        assert ids(api.every(f"decks/?{query}")) == [deck.slug], query
    assert not list(api.every("decks/?search=wicked"))
    assert not list(api.every(f"decks/?updated_since={(between + timedelta(days=2)).date()}"))


@pytest.mark.slow
@pytest.mark.parametrize("whose", ["", "&mine=true"])
def test_pages_hold_each_deck_once_in_every_order(mine, make_deck, whose):
    decks = [make_deck(1, visibility="public", title=title) for title in ("b", "A", "b", "C", "b")]
    Deck.objects.filter(pk=decks[1].pk).update(likes=5)
    for name in ("created_at", "updated_at", "title", "likes", "plays"):
        up, down = (list(mine.every(f"decks/?page_size=2&ordering={sign}{name}{whose}")) for sign in ("", "-"))
        assert up == down[::-1]
        assert sorted(ids(up)) == sorted(deck.slug for deck in decks)
        values = [str(item[name]).lower() for item in up]
        assert values == sorted(values)
    assert len(set(ids(mine.every(f"decks/?page_size=1&search=b{whose}")))) == 3


def test_a_deck_that_leaves_between_two_pages_costs_no_other_its_place(api, make_deck):
    decks = [make_deck(1, visibility="public") for _ in range(3)]
    first = api.get("decks/?page_size=1").json()
    authoring.destroy_deck(deck=decks[2])
    assert ids(api.every(first["next"])) == [decks[1].slug, decks[0].slug]


@pytest.mark.slow
@pytest.mark.parametrize("path", ["decks/", "decks/?mine=true"])
def test_the_list_runs_as_many_queries_for_12_decks_as_for_2(mine, make_deck, path):
    def queries(pairs):
        for _ in range(pairs):
            make_deck(1, visibility="public"), make_deck(1, published=False)
        mine.get(path)
        with CaptureQueriesContext(connection) as made:
            mine.get(path)
        return len(made)

    assert queries(1) == queries(5)


@pytest.mark.slow
def test_a_private_deck_answers_like_one_that_does_not_exist(api, api_as, mine, stranger, make_deck):
    deck = make_deck(visibility="private")
    for tail in ("", "versions/", "draw/", "draft/", *(f"export.{to}?adult=include" for to in FORMATS)):
        for caller in (api, api_as(stranger)):
            hidden, absent = caller.get(f"decks/{deck.slug}/{tail}"), caller.get(f"decks/nothing/{tail}")
            assert (hidden.status_code, hidden.content) == (404, absent.content)
    assert mine.get(f"decks/{deck.slug}/export.json").status_code == 200
    assert ids(mine.every("decks/?mine=true")) == [deck.slug]
    assert api.get("decks/?mine=true").status_code == 401


def test_black_cards_need_an_adult_account_that_asks(api, api_as, mine, stranger, mixed, settings):
    base = f"decks/{mixed.slug}/"
    assert ids(mine.get(f"{base}export.json?adult=include").json()["cards"]) == ["both", "front", "black"]
    assert ids(mine.get(f"{base}export.json?adult=only").json()["cards"]) == ["black"]
    assert mine.get(f"{base}export.json").json()["omitted_adult"] == 1
    for tail in ("export.json?", "export.csv?", "export.txt?", "draw/?count=9&"):
        assert b"wicked" in mine.get(f"{base}{tail}adult=include").content
        assert b"wicked" not in mine.get(base + tail).content
        assert {caller.get(f"{base}{tail}adult=only").status_code for caller in (api, api_as(stranger))} == {403}
    assert api.get(f"{base}export.json?cards=black").status_code == 400
    settings.PARLOUR_ADULT = False
    assert mine.get(f"{base}export.json?adult=include").status_code == 403
    assert "omitted_adult" not in mine.get(f"{base}export.json").json()


def test_an_export_of_one_side_or_of_chosen_cards_is_still_a_pack(api, mixed):
    schema = api.get("pack.schema.json").json()
    for query, texts in {
        "side=standard": ["Window or aisle?", "Tea or coffee?"],
        "side=extended": ["Where would you fly?"],
        "cards=front": ["Tea or coffee?"],
    }.items():
        pack = api.get(f"decks/{mixed.slug}/export.json?{query}").json()
        jsonschema.validate(pack, schema)
        assert [card["standard"]["text"] for card in pack["cards"]] == texts
        assert not any("extended" in card for card in pack["cards"])
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(pack | {"cards": [{"standard": {"text": "x" * 301}}]}, schema)


def test_the_json_made_from_rows_is_the_json_of_the_pack(mine, mixed, make_deck, rule):
    numbers = make_deck([Card(Side("How “many”?", range=(0.5, 9)), Side("How far?", range=(1, 1e11)))], kind="number")
    rule(Side("Tea or coffee?"), CardRuling.Action.BLACK)
    for deck in (mixed, numbers):
        expected = write(access.pack_of(deck.latest, adult=True), "json")
        assert mine.get(f"decks/{deck.slug}/export.json?adult=include").content == expected


def test_an_etag_lasts_until_a_version_or_a_ruling_changes_the_cards(api, make_deck, owner, rule):
    deck = make_deck([Card(Side("Kind?")), Card(Side("Cruel?"))])
    path = f"decks/{deck.slug}/export.json"
    first = api.get(path)
    held = {"If-None-Match": first["ETag"]}
    with CaptureQueriesContext(connection) as made:
        assert api.get(path, headers=held).status_code == 304
        assert api.get(path).content == first.content
    assert not any("frozencard" in query["sql"] for query in made)
    authoring.merge_cards(deck=deck, cards=[Card(Side("New?"))])
    publishing.publish(deck=deck, by=owner)
    assert b"New?" in api.get(path, headers=held).content
    assert api.get(f"{path}?version=1", headers=held).status_code == 304
    rule(Side("Cruel?"), CardRuling.Action.DOWN)
    after = api.get(f"{path}?version=1", headers=held)
    assert [card["standard"]["text"] for card in after.json()["cards"]] == ["Kind?"]


def test_the_export_cache_stays_within_its_size_limit():
    recent, made = file_cache.ExportCache(2_500_000), []
    for key in "abacab":
        recent.get(key, lambda key=key: made.append(key) or file_cache.ExportFile(bytes(1_000_000)))
    assert made == list("abcb")
    assert not recent.key_locks


def test_one_seed_deals_every_card_once(api, make_deck):
    path = f"decks/{make_deck(23).slug}/draw/"
    hands = [api.get(f"{path}?count=5&seed=x&offset={offset}").json() for offset in range(0, 30, 5)]
    dealt = [card["id"] for hand in hands for card in hand["cards"]]
    assert len(dealt) == len(set(dealt)) == 23
    assert [hand["remaining"] for hand in hands] == [18, 13, 8, 3, 0, 0]
    assert ids(api.get(f"{path}?count=23&seed=x").json()["cards"]) == dealt
    assert ids(api.get(f"{path}?count=23&seed=y").json()["cards"]) != dealt
    unseeded = api.get(f"{path}?count=9").json()
    assert api.get(f"{path}?count=9&seed={unseeded['seed']}").json() == unseeded


@pytest.mark.slow
@pytest.mark.parametrize(
    ("path", "status", "field"),
    [
        ("decks/?kind=poker", 400, "kind"),
        ("decks/?cursor=made-up", 400, "cursor"),
        ("decks/?search=%00", 400, "search"),
        ("decks/?updated_since=yesterday", 400, "updated_since"),
        ("changes/?cursor=7", 400, "cursor"),
        ("decks/ID/draw/?count=0", 400, "count"),
        ("decks/ID/export.json?version=99999999999999999999", 400, "version"),
        ("decks/ID/export.pdf?width=nan", 400, "width"),
        ("decks/ID/export.doc", 404, None),
        ("nowhere/", 404, None),
    ],
)
def test_errors_share_one_shape_that_names_the_field(api, mixed, path, status, field):
    response = api.get(path.replace("ID", mixed.slug), headers={"Accept": "text/html"})
    assert (response.status_code, set(response.json())) == (status, {"code", "detail", "errors"})
    assert [error["field"] for error in response.json()["errors"]] == ([field] if field else [])


def test_past_its_rate_a_caller_is_told_how_long_to_wait(api, api_as, mine, owner, settings):
    settings.PARLOUR_RATES = settings.PARLOUR_RATES | {"api_anonymous": "2/day", "api_token": "3/day"}
    wrong = {"Authorization": "Bearer wrong"}
    assert [api.get("decks/", headers=h).status_code for h in ({}, wrong, {}, wrong)] == [200, 401, 429, 429]
    assert 0 < int(api.get("decks/")["Retry-After"]) <= 86400
    assert api.get("decks/", REMOTE_ADDR="127.0.0.2").status_code == 200
    assert [caller.get("decks/").status_code for caller in (mine, api_as(owner)) * 2] == [200, 200, 200, 429]


def test_any_origin_may_read_and_cookies_count_for_nothing(api, mixed, make_deck, owner):
    origin = {"Origin": "https://elsewhere.example"}
    response = api.get(f"decks/{mixed.slug}/export.json", headers=origin)
    assert response["Access-Control-Allow-Origin"] == "*"
    assert "ETag" in response["Access-Control-Expose-Headers"]
    api.force_login(owner)
    assert api.get(f"decks/{make_deck(visibility='private').slug}/", headers=origin).status_code == 404


def test_a_spreadsheet_gets_accents_and_formulas_as_text(api, make_deck):
    texts = ["=1+1", "+2", "-3", "@four", "Café?"]
    path = f"decks/{make_deck([Card(Side(text)) for text in texts]).slug}/export"
    table = api.get(f"{path}.csv").content
    assert table.startswith(codecs.BOM_UTF8)
    rows = csv.DictReader(table.decode("utf-8-sig").splitlines())
    assert [row["standard"] for row in rows] == ["'=1+1", "'+2", "'-3", "'@four", "Café?"]
    book = zipfile.ZipFile(io.BytesIO(api.get(f"{path}.xlsx").content))
    assert b"<f>" not in book.read("xl/worksheets/sheet1.xml")
    assert all(f"<t>{text}</t>".encode() in book.read("xl/sharedStrings.xml") for text in texts)


def test_a_request_that_django_itself_refuses_gets_a_documented_code(client):
    answer = client.get("/api/v1/decks/", headers={"Host": "elsewhere.test"})
    assert (answer.status_code, answer.json()["code"]) == (400, "invalid")


def test_a_wrong_choice_is_told_the_right_ones(api):
    assert api.get("decks/?kind=poker").json()["detail"].endswith("(personal, number)")
