import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from decks import publishing
from decks.drafts import authoring
from decks.library import card_search, listing, search
from decks.models import Visibility
from decks.models.library import Listing, Term
from decks.pack import Card, Kind, Side

pytestmark = pytest.mark.django_db


def card(uid, text, *tags, **more):
    return Card(Side(text), id=uid, tags=tags, **more)


def ids(client, query=""):
    return [each["id"] for each in client.every(f"cards/?{query}")]


@pytest.fixture
def kitchen(make_deck):
    cards = [
        card("pie", "Apple pie or cake?", "food", source="Gran"),
        card("bill", "Who pays for the cake?", "food", "money"),
        card("trip", "Where to?", "travel"),
        card("wicked", "A wicked cake?", "food", "naughty", adult=True),
    ]
    return make_deck(cards, title="Kitchen", visibility="public", audience=("family",))


def test_a_card_comes_as_in_a_pack_with_its_deck(api, kitchen):
    [found] = api.get("cards/?search=apple").json()["results"]
    deck = found.pop("deck")
    assert found == api.get(f"decks/{kitchen.slug}/export.json").json()["cards"][0]
    assert (deck["id"], deck["title"], deck["authors"]) == (kitchen.slug, "Kitchen", ["owner"])


@pytest.mark.slow
@pytest.mark.parametrize("common", [1, search.COMMON_TERM_DECKS])
def test_each_filter_keeps_only_its_cards(api, kitchen, make_deck, monkeypatch, common):
    monkeypatch.setattr(search, "COMMON_TERM_DECKS", common)
    japanese = [card("both", "好きな食べ物", "travel"), card("apart", "好きな人、きな食、食べ物")]
    make_deck(japanese, visibility="public", kind=Kind.NUMBER, language="ja")
    make_deck([card("link", "Unlisted cake?", "food")], visibility="link")
    expected = {
        "": "apart bill both pie trip",
        "search=CAKES": "bill pie",
        "search=cake+app": "pie",
        "search=apple+pays": "",
        "search=kitchen": "",
        "search=money": "bill",
        "search=好きな食べ物": "both",
        "search=%3F": "",
        "tag=Food": "bill pie",
        "tag=money&tag=travel": "bill both trip",
        "tag=food&tag=-money": "pie",
        "tag=-food&language=en": "trip",
        "kind=number": "apart both",
        "audience=family&tag=travel": "trip",
        "audience=work": "",
    }
    assert {query: " ".join(sorted(ids(api, query))) for query in expected} == expected


@pytest.mark.slow
def test_pages_give_each_card_once_in_an_order_that_the_seed_decides(api, make_deck, monkeypatch):
    for deck in "abcde":
        make_deck([card(f"{deck}{n}", f"Question {deck}{n}?") for n in range(4)], visibility="public")
    assert len({uid[0] for uid in ids(api, "seed=x")[:8]}) > 2
    monkeypatch.setattr(card_search, "MAX_GROUP_DECKS", 2)
    orders = [ids(api, f"seed={seed}") for seed in ("", "x", "y")]
    assert len({tuple(order) for order in orders}) == 3
    assert all(sorted(order) == sorted({*orders[0]}) and len(order) == 20 for order in orders)
    monkeypatch.setattr(card_search, "MAX_GROUPS_PER_PAGE", 1)
    assert ids(api, "seed=x&page_size=3") == ids(api, "seed=x&page_size=8") == orders[1]
    other_seed = api.get("cards/?seed=x&page_size=3").json()["next"].replace("seed=x", "seed=y")
    assert api.get(other_seed).status_code == 400


def test_black_cards_and_their_tags_are_found_only_by_an_adult_who_asks(api, api_as, make_user, kitchen):
    assert ids(api, "tag=naughty") == ids(api, "search=naughty") == []
    assert api.get("cards/?adult=include").status_code == 403
    assert ids(api_as(make_user("grown", is_adult=True)), "tag=naughty&adult=include") == ["wicked"]


def test_the_cards_follow_rulings_black_marks_new_versions_and_unlisting(api, kitchen, rule, moderator):
    rule(Side("Where to?"), "down")  # the index has not heard of it
    assert ids(api) == ["pie", "bill"]
    cards = [card("new", "Fresh cake?"), card("pie", "Apple pie or cake?", "food", source="Gran", adult=True)]
    authoring.rewrite_draft(kitchen, lambda old: cards, lambda deck: {})
    assert ids(api, "search=cake") == ["bill"]
    publishing.publish(deck=kitchen, by=moderator)
    assert ids(api, "search=cake") == ["new"]
    publishing.set_visibility(deck=kitchen, by=moderator, visibility=Visibility.LINK)
    assert ids(api) == []


def test_a_listing_from_an_earlier_release_gets_its_cards_indexed(api, kitchen):
    Listing.objects.update(place=None)
    Term.objects.update(positions=b"")
    listing.refresh_stale()
    assert ids(api, "search=apple") == ["pie"]


@pytest.mark.slow
def test_a_page_takes_as_many_queries_for_six_decks_as_for_one(api, kitchen, make_deck, django_assert_num_queries):
    with CaptureQueriesContext(connection) as few:
        api.get("cards/?search=cake")
    count = len(few)
    for number in range(5):
        make_deck([card("x", f"Cake {number}?")], visibility="public")
    with django_assert_num_queries(count):
        assert len(ids(api, "search=cake")) == 7


def test_a_deck_has_an_audience_and_a_cover_that_its_authors_can_change(api, mine, kitchen, make_deck):
    assert [deck["id"] for deck in api.every("decks/?audience=family")] == [kitchen.slug]
    assert [deck["id"] for deck in api.every("decks/?search=kids")] == [kitchen.slug]
    assert list(api.every("decks/?audience=work")) == list(mine.every("decks/?mine=true&audience=work")) == []
    address, cover = f"decks/{kitchen.slug}/", {"colour": "black", "pattern": "dots", "emblem": "moon"}
    default = api.get(address).json()["cover"]
    mine.send("patch", address, {"cover": cover, "audience": ["work", "class"]})
    changed = mine.send("patch", address, {"title": "Pantry"}).json()
    assert (changed["cover"], changed["audience"]) == (cover, ["class", "work"])
    assert api.get(address).json()["cover"] == default
    assert (
        mine.send("patch", address, {"cover": cover | {"emblem": "../x"}})
        .json()["errors"][0]["field"]
        .startswith("cover")
    )
    assert mine.send("patch", address, {"cover": None}).json()["cover"] == default
