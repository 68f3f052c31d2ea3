"""Choosing exported and drawn cards by their tags."""

import lxml.html
import pytest

from decks.pack import Card, Side

CARDS = [
    Card(Side("Best soup?"), id="soup", tags=("food",), source="Gran"),
    Card(Side("Dearest meal?"), id="meal", tags=("food", "money")),
    Card(Side("Longest walk?"), id="walk", tags=("travel",)),
    Card(Side("Tea or coffee?"), id="plain"),
    Card(Side("Whose bed?"), adult=True, id="black", tags=("beds",)),
    Card(Side("Whose wallet?"), id="down", tags=("theft",)),
]


@pytest.fixture
def path(make_deck, rule):
    deck = make_deck(CARDS, visibility="public")
    rule(CARDS[-1].standard, "down")
    return f"decks/{deck.slug}"


def ids(response):
    return sorted(card["id"] for card in response.json()["cards"])


@pytest.mark.parametrize("route", ["export.json?", "draw/?count=9&"])
def test_tags_keep_cards_with_any_of_them_and_a_dash_leaves_some_out(api, path, route):
    assert ids(api.get(f"{path}/{route}tag=Food&tag=travel")) == ["meal", "soup", "walk"]
    assert ids(api.get(f"{path}/{route}tag=-money")) == ["plain", "soup", "walk"]
    [card] = api.get(f"{path}/{route}tag=food&tag=-money").json()["cards"]
    assert (card["tags"], card["source"]) == (["food"], "Gran")


def test_each_filter_has_its_own_etag_whatever_its_order(api, path):
    queries = ["", "tag=food", "tag=-food", "tag=food&tag=travel", "tag=travel&tag=food"]
    etags = [api.get(f"{path}/export.csv?{query}")["ETag"] for query in queries]
    assert len(set(etags)) == 4
    assert etags[3] == etags[4]


@pytest.mark.parametrize("route", ["export.json?tag=", "export.json?tag=-", "export.csv?tag=", "draw/?seed=1&tag="])
def test_a_tag_that_only_hidden_cards_carry_answers_as_one_that_no_card_does(api, path, route):
    assert len({api.get(f"{path}/{route}{tag}").content for tag in ("beds", "theft", "unheard of")}) == 1


def test_only_authors_filter_the_working_copy(api, mine, path):
    assert ids(mine.get(f"{path}/export.json?version=draft&tag=travel")) == ["walk"]
    assert api.get(f"{path}/export.json?version=draft&tag=travel").status_code in (401, 403, 404)


def test_the_download_page_offers_the_tags_that_its_visitor_may_see_and_picks_cards_by_them(client, path):
    page = lxml.html.fromstring(client.get(f"/{path}/download/?tag=food").text)
    boxes = {box.get("value"): box.checked for box in page.cssselect("[name=tag]")}
    assert boxes == dict.fromkeys(["money", "travel", "-food", "-money", "-travel"], False) | {"food": True}
    assert ids(client.post(f"/{path}/download/", {"format": "json", "tag": ["food", "-money"]})) == ["soup"]
