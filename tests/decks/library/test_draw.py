import pytest
from lxml import html

from decks import publishing
from decks.library import listing
from decks.models import Card as Row
from decks.models.moderation import CardRuling
from decks.pack import Card, Side

pytestmark = pytest.mark.django_db


def draw_page(client, deck, **move):
    address = f"/decks/{deck.slug}/draw/"
    response = client.post(address, move, follow=True) if move else client.get(address)
    assert response.status_code == 200
    return html.fromstring(response.text)


def front(page):
    return next((line.text for line in page.cssselect(".front > p")), None)


def draw_remaining(client, deck):
    return list(iter(lambda: front(draw_page(client, deck, move="next")), None))


def draw_all(client, deck):
    return [front(draw_page(client, deck)), *draw_remaining(client, deck)]


@pytest.fixture
def mixed(make_deck):
    cards = [Card(Side(f"Both {n}?"), Side(f"Back {n}?")) for n in range(3)]
    cards += [Card(Side(f"Single {n}?")) for n in range(2)]
    cards += [Card(Side(f"Black {n}?"), Side(f"Black back {n}?"), adult=True) for n in range(2)]
    return make_deck(cards)


def test_a_visitor_draws_every_card_once_and_can_then_shuffle(client, make_deck):
    deck = make_deck(12)
    first = draw_all(client, deck)
    assert sorted(first) == sorted(f"Standard question {n}?" for n in range(12))
    assert "That was the last card" in draw_page(client, deck).text_content()
    second = [front(draw_page(client, deck, move="shuffle")), *draw_remaining(client, deck)]
    assert sorted(second) == sorted(first)
    assert second != first


def test_a_reload_shows_the_same_card(client, make_deck):
    deck = make_deck(30)
    assert len({front(draw_page(client, deck)) for _ in range(3)}) == 1
    assert draw_page(client, deck).get_element_by_id("progress").text == "1 of 30"


def test_black_cards_join_the_pile_once_confirmed_and_nothing_comes_back(client, mixed):
    assert "Black 0" not in html.tostring(draw_page(client, mixed), encoding="unicode")
    assert sorted(draw_all(client, mixed)) == ["Both 0?", "Both 1?", "Both 2?", "Single 0?", "Single 1?"]
    client.post("/accounts/adult/", {"adult": "on"})
    assert sorted(draw_all(client, mixed)) == ["Black 0?", "Black 1?"]


def test_a_black_card_leaves_the_screen_when_black_cards_are_hidden_again(client, make_deck):
    deck = make_deck([Card(Side("Black?"), adult=True)])
    client.post("/accounts/adult/", {"adult": "on"})
    assert front(draw_page(client, deck)) == "Black?"
    client.post("/accounts/adult/", {"adult": "off"})
    assert "Black?" not in draw_page(client, deck).text_content()


def test_the_extended_side_passes_over_cards_that_lack_one_and_keeps_them_for_later(client, mixed):
    page = draw_page(client, mixed, side="extended")
    assert page.cssselect(".turnable > input[checked]")
    assert sorted([front(page), *draw_remaining(client, mixed)]) == ["Both 0?", "Both 1?", "Both 2?"]
    assert sorted([front(draw_page(client, mixed, side="standard")), *draw_remaining(client, mixed)]) == [
        "Single 0?",
        "Single 1?",
    ]


def test_mixed_play_deals_both_sides(client, make_deck):
    deck = make_deck(40)
    pages = (draw_page(client, deck, side="mixed", move="next") for _ in range(40))
    turned = (bool(page.cssselect(".turnable > input[checked]")) for page in pages)
    first = next(turned)
    assert any(later != first for later in turned)


def test_a_new_version_brings_no_card_back(client, make_deck, owner):
    deck = make_deck(6)
    seen = [front(draw_page(client, deck, move="next")) for _ in range(3)]
    Row.objects.filter(deck=deck).update(extended="Reworded?")
    publishing.publish(deck=deck, by=owner)
    assert sorted(seen + draw_remaining(client, deck)) == [f"Standard question {n}?" for n in range(6)]


def test_a_card_that_is_taken_down_leaves_the_screen(client, make_deck):
    deck = make_deck(3)
    showing = front(draw_page(client, deck))
    CardRuling.objects.create(key=Side(showing).key, action="down")
    listing.refresh(deck)
    rest = draw_all(client, deck)
    assert len(rest) == 2
    assert showing not in rest


def test_each_deck_has_a_shuffle_of_its_own_and_a_damaged_cookie_starts_a_new_one(client, make_deck):
    deck = make_deck(3)
    assert client.get(f"/decks/{deck.slug}/draw/").cookies["drawn"]["path"] == f"/decks/{deck.slug}/draw/"
    client.cookies["drawn"] = "[{"
    assert len(draw_all(client, deck)) == 3
