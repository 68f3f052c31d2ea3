"""Which parts of a card a file carries, and what it does to a stored card."""

import pytest

from decks.formats.rows import CardPart
from decks.pack import Card, Side
from tests.support.import_files import describe_card, read, workbook

STORED = Card(Side("Seat?", ("Window", "Aisle")), Side("Meal?", ("Fish", "Rice")), adult=True, id="k1")
PACK = {"title": "Mine", "kind": "personal", "cards": [{"id": "k1", "adult": True, "standard": {"text": "New?"}}]}


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("id,standard\nk1,New?", "New? [Window|Aisle] / Meal? [Fish|Rice] *"),
        ("id,standard,standard_choices,adult\nk1,New?,,no", "New? / Meal? [Fish|Rice]"),
        ("id,standard,extended\nk1,New?,", "New? [Window|Aisle] *"),
        ("id,standard,rating\nk1,New?,5", "New? [Window|Aisle] / Meal? [Fish|Rice] *"),
        ("id,extended\nk1,New?\nk2,", "Seat? [Window|Aisle] / New? [Fish|Rice] *"),
        ("id,extended,extended_choices,adult\nk1,New?,Tea,yes", "Seat? [Window|Aisle] / New? [Tea] *"),
        ("id,standard,standard_choices,extended\nk1,,,New?", "Seat? [Window|Aisle] / New? [Fish|Rice] *"),
        (PACK, "New? *"),
        (PACK | {"cards": [{"id": "k1", "standard": {"text": "New?"}}]}, "New? *"),
        (PACK | {"cards": [{"id": "k1", "standard": {"text": "New?"}, "adult": False}]}, "New?"),
        (PACK | {"side": "standard"}, "New? / Meal? [Fish|Rice] *"),
        (PACK | {"side": "extended"}, "Seat? [Window|Aisle] / New? *"),
    ],
)
def test_a_file_changes_only_the_parts_that_it_carries(file, expected):
    found = read(file)
    (card,) = found.pack.cards
    assert (card.id, describe_card(found.updated(STORED, card)), found.bad_rows) == ("k1", expected, ())


def test_a_min_and_a_max_column_carry_the_range():
    assert read("id,extended,extended_min,extended_max\nk1,Keys?,,").parts == {
        CardPart.EXTENDED,
        CardPart.EXTENDED_RANGE,
    }


def test_a_sheet_called_nsfw_does_not_say_that_the_other_sheets_cards_are_not_black():
    header = ["id", "standard"]
    found = read(workbook(Mild=[header, ["k1", "Seat?"]], NSFW=[header, ["k2", "Whose bed?"]]))
    assert found.updated(STORED, found.pack.cards[0]).adult


def test_a_card_without_the_key_adult_stays_black_though_another_card_has_the_key():
    others = [{"id": "k2", "adult": False, "standard": {"text": "Other?"}}]
    found = read(PACK | {"cards": [{"id": "k1", "standard": {"text": "New?"}}, *others]})
    assert [found.updated(STORED, card).adult for card in found.pack.cards] == [True, False]
