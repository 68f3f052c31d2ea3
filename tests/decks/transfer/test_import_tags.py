"""Tags and sources in the import's preview, in a split into decks, and in a merge."""

from dataclasses import replace

import pytest
from django.urls import reverse

from decks.core import subprocesses
from decks.covers import Cover
from decks.drafts import authoring
from decks.formats import writers
from decks.models import Deck
from decks.pack import Card, Side
from decks.transfer import download_records, importing
from tests.support.deck_editing import select
from tests.support.import_files import read
from tests.support.import_page import Preview

LIST = """question,tags,source,adult
Best soup?,food,Gran,no
Best picnic?,food|travel,Gran,no
Tea or coffee?,,,no
Whose bed?,xqbeds,xqdiary,yes
"""
SOUP = Card(Side("Best soup?"), id="soup01", tags=("food", "cosy"), source="Gran")


@pytest.fixture(autouse=True)
def read_in_this_process(monkeypatch):
    monkeypatch.setattr(subprocesses, "run", lambda function, *args, **kwargs: function(*args, **kwargs))


@pytest.fixture
def author(as_user, stranger):
    """An author who has not confirmed being 18 or over."""
    return as_user(stranger)


def boxes(page):
    return {" ".join(label.text_content().split()): label[0] for label in page.form.cssselect("#labels label")}


def split_preview(author):
    page = Preview(author, LIST, "road_trip.csv")
    page.form.inputs["split"].checked = True
    return page.send()


def test_the_preview_counts_the_tags_and_sources_that_may_be_seen_and_one_can_be_left_out(author):
    page = Preview(author, LIST)
    assert list(boxes(page)) == ["food 2", "travel 1", "Gran 2"]
    assert "xq" not in page.text
    boxes(page)["food 2"].checked = False
    assert not boxes(page.send())["food 2"].checked
    page.accept()
    cards = authoring.draft_as_pack(Deck.objects.get()).cards
    assert [(card.tags, card.source) for card in cards[:2]] == [((), "Gran"), (("travel",), "Gran")]


def test_one_deck_per_tag_loses_no_card_and_a_second_press_makes_no_more(author):
    page = split_preview(author)
    assert "Import as 3 decks" in page.text
    assert page.accept().response.url == page.accept().response.url == reverse("decks:mine")
    assert {deck.title: [row.standard for row in deck.cards.kept()] for deck in Deck.objects.all()} == {
        "Road trip: Food": ["Best soup?", "Best picnic?"],
        "Road trip: Travel": ["Best picnic?"],
        "Road trip: Other cards": ["Tea or coffee?", "Whose bed?"],
    }


def test_a_split_offers_to_make_a_collection_of_its_decks(author):
    split_preview(author).accept()
    [link] = select(author.get(reverse("decks:mine")), ".notice a")
    [form] = select(author.get(link.get("href")), "main form")
    assert form.fields["title"] == "Road trip"
    assert set(form.fields["deck"]) == set(Deck.objects.values_list("slug", flat=True))
    assert link.text == "Make a collection of the 3 decks"


def test_a_split_past_the_quota_makes_no_deck(author, settings):
    settings.PARLOUR_QUOTA_DECKS = 2
    assert "That would make 3 decks, and your account has room for 2 more." in split_preview(author).accept().text
    assert not Deck.objects.exists()


def merged(deck, owner, content):
    importing.merge(deck=deck, steps=importing.plan(reading=read(content), deck=deck, by=owner), by=owner)
    [card] = authoring.draft_as_pack(deck).cards
    return card.tags, card.source


@pytest.mark.slow
@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("id,standard\nsoup01,Best broth?\n", (("food", "cosy"), "Gran")),
        ("id,standard,tags\nsoup01,Best soup?,\n", ((), "Gran")),
        ("id,standard,tags,source\nsoup01,Best soup?,warm,\n", (("warm",), "")),
        ("id,standard,level\nsoup01,Best soup?,2\n", (("food", "cosy", "level 2"), "Gran")),
        ("question,tags\nBest soup?,warm\n", (("food", "cosy", "warm"), "Gran")),
        ({"cards": [{"id": "soup01", "standard": {"text": "Best broth?"}}]}, (("food", "cosy"), "Gran")),
        ({"cards": [{"id": "soup01", "standard": {"text": "Best soup?"}, "tags": []}]}, ((), "Gran")),
    ],
)
def test_only_a_file_with_ids_and_the_column_clears_a_value(make_deck, owner, content, expected):
    assert merged(make_deck([SOUP]), owner, content) == expected


def test_tags_edited_in_the_deck_and_a_source_edited_in_the_file_both_stay(make_deck, owner):
    deck = make_deck([SOUP])
    download_records.record_download(deck=deck, user=owner, etag="a", side="both", rows=deck.cards.all())
    authoring.merge_cards(deck=deck, cards=[replace(SOUP, tags=("warm",))])
    edited = writers.write(deck.as_pack((replace(SOUP, source="Maya"),)), "csv")
    assert merged(deck, owner, edited) == (("warm",), "Maya")


def test_a_pack_replaces_the_audience_and_cover_only_if_it_has_those_keys(make_deck):
    deck, pack = make_deck([SOUP], audience=("work",), cover=Cover.from_id("a")), {"kind": "personal", "cards": []}
    kept = importing.fill_missing_parts(reading=read(pack), deck=deck)
    cleared = importing.fill_missing_parts(reading=read(pack | {"audience": [], "cover": None}), deck=deck)
    assert (kept.audience, kept.cover, cleared.audience, cleared.cover) == (("work",), Cover.from_id("a"), (), None)
