"""Finding cards on a deck's page, on the draw page and across the library."""

from urllib.parse import urljoin

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from lxml import html

from decks.collaboration import coauthors
from decks.drafts import authoring
from decks.library import browse
from decks.models import Deck
from decks.models.moderation import CardRuling
from decks.pack import Card, License, Side

pytestmark = pytest.mark.django_db


def page_at(client, address):
    return html.fromstring(client.get(address).text)


def questions(client, address):
    return [line.text for line in page_at(client, address).cssselect(".front > p")]


def chips(client, address):
    return [" ".join(chip.text_content().split()) for chip in page_at(client, address).cssselect(".tag-chips label")]


@pytest.fixture
def kitchen(make_deck):
    cards = [
        Card(Side("Apple pie?"), id="pie", tags=("food",), source="Gran"),
        Card(Side("Who pays at the café?"), id="bill", tags=("food", "money")),
        Card(Side("Where to?"), id="trip", tags=("travel",)),
        Card(Side("Wicked pie?"), adult=True, tags=("food", "naughty")),
    ]
    return make_deck(cards, title="Kitchen", visibility="public", license=License.BY)


def test_a_decks_cards_are_found_by_their_words_and_tags(client, kitchen):
    address = kitchen.get_absolute_url()
    expected = {
        "q=CAFE+pays": ["Who pays at the café?"],
        "q=travel": ["Where to?"],
        "tag=travel&tag=money": ["Who pays at the café?", "Where to?"],
        "tag=food&tag=-money": ["Apple pie?"],
        "tag=-food": ["Where to?"],
        "tag=food&q=where": [],
    }
    assert {query: questions(client, f"{address}?{query}") for query in expected} == expected
    assert chips(client, address) == ["food 2", "money 1", "travel 1"]
    assert chips(client, f"{address}?q=pie&tag=-travel") == ["food 1", "Without travel 0"]
    assert page_at(client, address).cssselect("#card-pie .card-source bdi")[0].text == "Gran"


def test_a_tag_that_only_hidden_cards_carry_is_hidden(client, kitchen):
    address = kitchen.get_absolute_url()
    assert "travel 1" in chips(client, address)
    CardRuling.objects.create(key=Side("Where to?").key, action="down")
    assert chips(client, address) == chips(client, f"{address}draw/") == ["food 2", "money 1"]
    for start in (f"{address}?", "/decks/?show=cards&"):
        assert questions(client, f"{start}q=naughty") == questions(client, f"{start}tag=naughty") == []
    assert not page_at(client, "/decks/?q=naughty").cssselect(".tile")
    client.post("/accounts/adult/", {"adult": "on"})
    assert chips(client, address) == ["food 3", "money 1", "naughty 1"]
    assert page_at(client, "/decks/?q=naughty").cssselect(".tile")


def test_drawing_keeps_to_tags_and_leaves_the_whole_decks_shuffle_alone(client, kitchen):
    whole = f"{kitchen.get_absolute_url()}draw/"
    showing, drawn = questions(client, whole), questions(client, f"{whole}?tag=food")
    action = page_at(client, f"{whole}?tag=food").get_element_by_id("draw").action
    for _ in range(2):
        drawn += questions(client, client.post(action, {"move": "next"}).url)
    assert sorted(drawn) == ["Apple pie?", "Who pays at the café?"]
    assert questions(client, whole) == showing


def test_the_librarys_cards_run_on_over_pages_in_the_visitors_language_if_it_has_any(client, make_deck, monkeypatch):
    monkeypatch.setattr(browse, "PAGE_SIZE", 2)
    make_deck(5, visibility="public", language="fr")
    address, shown = "/decks/?show=cards", []
    while address:
        shown += questions(client, address)
        links = page_at(client, address).xpath("//a[@rel='next']/@href")
        address = links and urljoin(address, links[0])
    assert sorted(shown) == [f"Standard question {n}?" for n in range(5)]
    make_deck([Card(Side("English?"))], visibility="public")
    assert questions(client, "/decks/?show=cards") == questions(client, "/decks/?show=cards&after=x") == ["English?"]
    assert questions(client, f"/decks/?show=cards&after=9999999999_9999999999_{'9' * 20}") == []


@pytest.mark.slow
@pytest.mark.parametrize("address", ["/decks/?show=cards&q=apple", "/decks/{}/?q=apple"])
def test_one_press_adds_a_card_with_its_credit_where_the_licence_allows(client, kitchen, make_deck, stranger, address):
    reserved = make_deck([Card(Side("Apple tart?"))], visibility="public")
    client.force_login(stranger)
    assert not page_at(client, reserved.get_absolute_url()).cssselect("button.add")
    page = page_at(client, address.format(kitchen.slug))
    [button] = page.cssselect("button.add")
    fields = dict(page.get_element_by_id(button.get("form")).form_values()) | {"card": button.get("value")}
    assert client.post(button.get("formaction"), fields).url == address.format(kitchen.slug)
    mine = authoring.draft_as_pack(Deck.objects.get(owner=stranger))
    assert ([card.standard.text for card in mine.cards], mine.authors) == (["Apple pie?"], ("owner",))


def test_a_co_author_may_add_a_reserved_card_from_the_search(client, make_deck, owner, stranger):
    reserved = make_deck([Card(Side("Apple tart?"))], visibility="public")
    client.force_login(stranger)
    address = "/decks/?show=cards&q=apple"
    coauthors.invite(deck=reserved, name=stranger.username, by=owner)
    assert not page_at(client, address).cssselect("button.add")
    coauthors.accept(deck=reserved, user=stranger)
    assert len(page_at(client, address).cssselect("button.add")) == 1
    coauthors.remove(deck=reserved, user=stranger)
    assert not page_at(client, address).cssselect("button.add")


def test_finding_many_reserved_cards_takes_no_more_queries_than_one(client, make_deck, stranger):
    make_deck(
        [Card(Side(f"Apple {n}?")) for n in range(12)] + [Card(Side("Pear?")), Card(Side("Fig?"))], visibility="public"
    )
    client.force_login(stranger)

    def queries(word, expected):
        with CaptureQueriesContext(connection) as made:
            assert len(questions(client, f"/decks/?show=cards&q={word}")) == expected
        return len(made)

    queries("fig", 1)  # fills what every search shares
    assert queries("apple", 12) == queries("pear", 1)
