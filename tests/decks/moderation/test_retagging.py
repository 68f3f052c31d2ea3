"""Tags and sources are reviewed, and changing them disturbs nothing else about a card."""

from dataclasses import replace

import lxml.html
import pytest

from decks import access
from decks.covers import Cover
from decks.drafts import authoring
from decks.models.moderation import CardRuling
from decks.pack import Card, Side

CARDS = [Card(Side(f"Who is number {number}?"), id=f"c{number}", tags=("old",)) for number in range(30)]


def texts(response, selector):
    return [" ".join(each.text_content().split()) for each in lxml.html.fromstring(response.text).cssselect(selector)]


@pytest.fixture
def listed(make_deck):
    return make_deck(CARDS, visibility="public")


def test_retagging_waits_for_review_and_is_a_few_rows_there_and_in_the_history(listed, revise, desk, author, client_of):
    cards = [replace(card, tags=("xqnew",), source="www.example.org") for card in CARDS[1:]]
    cards += [replace(CARDS[0], standard=Side("Who is first?"), tags=("old", "first"), source="Gran")]
    item = revise(listed, cards, audience=("work",), cover=Cover("teal", "dots", "cup"))
    assert "xqnew" not in client_of().get(listed.get_absolute_url()).text

    review, history = desk.get(item.get_absolute_url()), author.get(f"/decks/{listed.slug}/history/")
    for page in (review, history):
        assert sorted(texts(page, ".label-change summary")) == [
            "Source added www.example.org 29 cards",
            "Tag replaced old xqnew 29 cards",
        ]
        assert texts(page, ".card-labels") == ["oldfirst Source: Gran"]
        assert {"Work", "Teal, Dots, Cup"} <= set(texts(page, "dd"))
    assert texts(review, "#labels .hint") == ["A link: www.example.org"]


def test_a_new_decks_tags_and_sources_are_shown_to_its_reviewer_with_flagged_questions_first(submit, desk):
    cards = [Card(Side("Tea?"), tags=("drinks",), source="www.example.org"), Card(Side("Coffee?"), tags=("porn",))]
    page = desk.get(submit(cards).get_absolute_url())
    assert texts(page, ".card-labels") == ["porn", "drinks Source: www.example.org"]
    assert texts(page, ".hint") == ["Looks adult: porn", "A link: www.example.org"]


def test_retagging_keeps_rulings_and_black_marks_and_spares_the_other_cards_a_review(listed, revise, desk):
    down, ruled, marked, *others = CARDS
    CardRuling.objects.create(key=down.standard.key, action="down")
    CardRuling.objects.create(key=ruled.standard.key, action="black")
    authoring.merge_cards(deck=listed, cards=[replace(marked, adult=True)])
    retagged = [replace(card, tags=("new",)) for card in (down, ruled, replace(marked, adult=True))]
    item = revise(listed, retagged + others)
    for version in (listed.approved, item.version):
        assert access.as_cards(access.version_cards(version)) == tuple(others)
    assert desk.get(item.get_absolute_url()).context["changed"] == 3
