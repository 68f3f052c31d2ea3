"""Drawing cards in another site's frame, and oEmbed."""

import pytest
from django.test import Client

from decks import publishing
from decks.drafts import authoring
from decks.models import Deck
from decks.models.moderation import CardRuling
from decks.pack import Card, Side
from tests.support.http_players import Page

CARDS = [
    Card(Side("One?"), tags=("odd",)),
    Card(Side("Two?"), Side("Twice?")),
    Card(Side("Three?"), tags=("odd",)),
    Card(Side("Wicked?"), adult=True, tags=("odd",)),
]


@pytest.fixture
def deck(make_deck):
    return make_deck(CARDS, visibility="public", title='Road "trip" <b>')


def draw_all(client, address):
    """Follows the link to the next card until it offers a shuffle, and returns the questions."""
    questions = []
    while True:
        response = client.get(address)
        assert (not response.cookies, "Cookie" in response.get("Vary", "")) == (True, False)
        page = Page(response.text)
        [link], [question] = page.all("#next"), page.all(".front p")
        questions.append(question.text)
        if link.text == "Shuffle":
            return questions
        address = link.get("href")


def oembed(client, url, **more):
    return client.get("/oembed/", {"url": url, **more})


def test_even_an_adult_author_draws_each_listed_card_once_and_no_black_one(client, deck, owner):
    authoring.merge_cards(deck=deck, cards=[Card(Side("Unreviewed?"))])
    publishing.publish(deck=deck, by=owner)
    client.force_login(owner)

    assert sorted(draw_all(client, f"/decks/{deck.slug}/embed/?adult=include")) == ["One?", "Three?", "Two?"]


def test_tags_narrow_it_and_a_seed_fixes_its_order(client, deck, make_deck):
    assert sorted(draw_all(client, f"/decks/{deck.slug}/embed/?tag=odd&seed={'é' * 99}")) == ["One?", "Three?"]
    address = f"/decks/{make_deck(8).slug}/embed/?seed=friday"
    assert draw_all(client, address) == draw_all(Client(), address)


def test_a_ruling_holds_at_once(client, deck):
    address = f"/decks/{deck.slug}/embed/"
    draw_all(client, address)
    for card, action in zip(CARDS, (CardRuling.Action.DOWN, CardRuling.Action.BLACK), strict=False):
        CardRuling.objects.create(key=card.standard.key, action=action)

    assert draw_all(client, address) == ["Three?"]


@pytest.mark.parametrize("change", [{"taken_down": True}, {"visibility": "private"}, "members"])
def test_a_deck_that_visitors_cannot_see_is_neither_embedded_nor_offered(client, deck, owner, settings, change):
    if change == "members":
        settings.PARLOUR_MEMBERS_ONLY = True
    else:
        Deck.objects.filter(pk=deck.pk).update(**change)
    client.force_login(owner)

    for asker in (client, Client()):
        response = asker.get(f"/decks/{deck.slug}/embed/")
        assert (response.status_code, "X-Frame-Options" in response) == (404, False)
        assert Page(response.text).all("main")[0].text_content().strip() == "This deck is not available."
        assert oembed(asker, f"http://testserver/decks/{deck.slug}/").status_code == 404
    assert Page(client.get(deck.get_absolute_url()).text).all("#snippet, link[type$=oembed]") == []


def test_only_the_embed_may_be_framed(client, deck):
    for page, framed in (("embed/", True), ("draw/", False), ("", False)):
        response = client.get(f"/decks/{deck.slug}/{page}")
        policy = response["Content-Security-Policy"]
        assert ("frame-ancestors" not in policy, "X-Frame-Options" not in response) == (framed, framed)
        assert "default-src 'none'" in policy
        assert ("Access-Control-Allow-Origin" in response) == framed  # for the script in a sandboxed frame


def test_the_deck_s_page_leads_to_an_oembed_answer_with_the_snippet_that_it_shows(client, deck):
    page = Page(client.get(deck.get_absolute_url()).text)
    answer = client.get(page.all('link[type="application/json+oembed"]')[0].get("href")).json()

    assert (answer["version"], answer["type"], answer["html"]) == ("1.0", "rich", page.all("#snippet")[0].text)
    [frame] = Page(f"<div>{answer['html']}</div>").all("iframe")
    assert (frame.get("title"), frame.get("src")) == ("Draw cards", f"http://testserver/decks/{deck.slug}/embed/")


def test_oembed_keeps_to_a_size_and_to_tags_and_refuses_other_addresses(client, deck, caplog):
    address = f"http://testserver/decks/{deck.slug}"
    answer = oembed(client, f"{address}/draw/?tag=odd", maxwidth=320, maxheight="tall").json()
    assert (answer["width"], answer["height"], "/embed/?tag=odd" in answer["html"]) == (320, 400, True)
    assert oembed(client, address).status_code == 200
    assert oembed(client, address, format="xml").status_code == 501
    assert not caplog.records
    for other in ("", "http://[", f"{address}/edit/", f"{address}/x/", address.replace("testserver", "other.example")):
        assert oembed(client, other).status_code == 404
