"""Cards are chosen and counted by tag alike in Python and in the database."""

import pytest

from decks import access
from decks.cards.tags import TagFilter
from decks.pack import Card, PackError, Side

CARDS = [
    Card(Side("Soup?"), id="soup", tags=("Food",)),
    Card(Side("Tip?"), id="tip", tags=("food", "money")),
    Card(Side("Train?"), id="train", tags=('旅 "x" 100%',)),
    Card(Side("Plain?"), id="plain"),
    Card(Side("Secret?"), adult=True, id="black", tags=("food", "night")),
]


@pytest.mark.parametrize(
    ("terms", "ids"),
    [
        ([], ["soup", "tip", "train", "plain"]),
        (["FOOD", '旅 "x" 100%'], ["soup", "tip", "train"]),
        (["food", "-money"], ["soup"]),
        (["-food", "-", ""], ["train", "plain"]),
        (["foo", "x", "%", "night"], []),
    ],
)
def test_a_card_matches_with_any_wanted_tag_and_no_unwanted_one(make_deck, terms, ids):
    tags = TagFilter.parse(terms)
    assert [row.uid for row in access.with_tags(access.working_cards(make_deck(CARDS)), tags)] == ids
    assert [card.id for card in CARDS if not card.adult and tags.matches(card.tags)] == ids
    assert TagFilter.parse(tags.terms) == tags


def test_a_tag_that_only_black_cards_carry_is_not_counted(make_deck):
    deck = make_deck(CARDS)
    assert list(access.tag_counts(access.working_cards(deck)).items()) == [
        ("food", 2),
        ("money", 1),
        ('旅 "x" 100%', 1),
    ]
    assert access.tag_counts(access.working_cards(deck, adult=True))["night"] == 1


def test_tags_are_stored_once_in_lower_case_and_limited():
    assert Card(Side("Tea?"), tags=(" - Hot  Drinks", "hot drinks", "")).tags == ("hot drinks",)
    with pytest.raises(PackError, match="at most 10 tags"):
        Card(Side("Tea?"), tags=tuple("abcdefghijk"))
    with pytest.raises(PackError, match="limit is 40"):
        Card(Side("Tea?"), tags=("a" * 41,))
