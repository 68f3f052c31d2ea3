import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from decks import pack
from decks.cards import cells, diffs
from decks.formats import reading
from decks.pack import Card, Kind, Pack, PackError, Side

seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)
words = st.text(max_size=20).filter(pack.tidy)
QUESTION = Side("Why?")


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("  Tea \t or\r\n coffee?\u00a0", "Tea or coffee?"),
        ("Cafe\u0301?", "Café?"),
        ("\ufeffA\x00B\x1b\ud800", "AB"),
        ("👩\u200d🚀 می\u200cخواهم \u200fשלום", "👩\u200d🚀 می\u200cخواهم \u200fשלום"),
        ("<b>=1+1</b> ½", "<b>=1+1</b> ½"),
    ],
)
def test_text_is_tidied_and_otherwise_left_alone(typed, kept):
    assert Side(typed).text == kept


@seeded
@given(st.text())
def test_tidy_text_stays_as_it_is(text):
    tidied = pack.tidy(text)
    assert pack.tidy(tidied) == tidied == unicodedata.normalize("NFC", tidied)


@pytest.mark.parametrize(
    ("make", "limit", "field"),
    [
        (lambda n: Side("e\u0301" * n), 300, "text"),
        (lambda n: Side("Which?", ("x" * n,)), 80, "choices"),
        (lambda n: Side("Which?", ("x",) * n), 6, "choices"),
        (lambda n: Side("How many?", range=(0, n)), 999_999_999_999, "range"),
        (lambda n: Card(QUESTION, id="x" * n), 40, "id"),
        (lambda n: Pack("x" * n, Kind.NUMBER), 100, "title"),
        (lambda n: Pack("T", Kind.NUMBER, description="x" * n), 2_000, "description"),
        (lambda n: Pack("T", Kind.NUMBER, tags=tuple(map(str, range(n)))), 10, "tags"),
        (lambda n: Pack("T", Kind.NUMBER, tags=("x" * n,)), 40, "tags"),
        (lambda n: Pack("T", Kind.NUMBER, tuple(Card(QUESTION, id=str(i)) for i in range(n))), 10_000, "cards"),
        (lambda n: pack.check_deck_size(1, n), 8 * 1024 * 1024, "cards"),
    ],
)
def test_each_limit_is_allowed_and_one_more_is_not(make, limit, field):
    make(limit)
    with pytest.raises(PackError) as refusal:
        make(limit + 1)
    assert refusal.value.field == field


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: Side(" \x00 "), "needs a question"),
        (lambda: Side("How many?", range=(5, 1)), "lower number"),
        (lambda: Side("How many?", range=(-1, 1)), "zero or more"),
        (lambda: Side("How many?", range=(0, float("nan"))), "zero or more"),
        (lambda: Card(QUESTION, id="a\n"), "card’s id"),
        (lambda: Pack(" ", Kind.NUMBER), "needs a title"),
        (lambda: Pack("T", Kind.NUMBER, language="en_US"), "language is a code"),
        (lambda: Pack("T", Kind.NUMBER, (Card(QUESTION, id="a"),) * 2), "Two cards have the id a"),
        (lambda: Pack("T", Kind.NUMBER, (Card(QUESTION, Side("Which?", ("x",))),)), "cannot have choices"),
        (lambda: Pack("T", Kind.PERSONAL, (Card(Side("How many?", range=(1, 2))),)), "cannot have a range"),
    ],
)
def test_a_refusal_names_its_cause(make, reason):
    with pytest.raises(PackError, match=reason):
        make()


def test_a_wording_has_one_key_however_it_is_typed():
    assert Side("What’s  your ＴＥＡ?").key == Side("what's your tea?", ("Green",)).key != Side("What's your tee?").key


def test_tags_are_lower_case_and_given_once():
    assert Pack("T", Kind.NUMBER, tags=("Travel", " travel", "", "Food")).tags == ("travel", "food")


def test_a_card_s_size_is_the_bytes_of_its_texts():
    assert Card(Side("é", ("ab", "")), Side("日")).size == 7


@seeded
@given(words, st.lists(words, max_size=6))
def test_choices_come_back_from_their_cell(text, choices):
    card = Card(Side(text, (*choices[:4], "a|b", "c\\")), id="a")
    assert cells.to_card(cells.from_card(card), Kind.PERSONAL, "a") == card


@pytest.mark.slow
@seeded
@given(st.lists(st.floats(0, 999_999_999_999), min_size=2, max_size=2))
def test_a_range_comes_back_from_its_cell(ends):
    card = Card(Side("How many?", range=tuple(sorted(ends))), id="a")
    assert cells.to_card(cells.from_card(card), Kind.NUMBER, "a") == card


@pytest.mark.parametrize(
    ("typed", "ends"),
    [
        ("2-10", (2, 10)),
        ("2 to 10", (2, 10)),
        ("1,000 – 20 000", (1000, 20000)),
        ("0,5..2.5", (0.5, 2.5)),
        ("２〜１０", (2, 10)),
    ],
)
def test_a_range_is_read_as_people_type_it(typed, ends):
    assert cells.parse_range(typed) == ends


@pytest.mark.parametrize(
    ("typed", "ends"),
    [
        ("1,500 – 2.000", (1500, 2000)),
        ("0,125 – 0,500", (0.125, 0.5)),
        ("0.5 – 1.500", (0.5, 1.5)),
        ("0,5 – 1.500", (0.5, 1500)),
        ("1 – 1.2340", (1, 1.234)),
    ],
)
def test_the_editor_and_the_importer_read_a_number_alike(typed, ends):
    low, high = typed.split(" – ")
    [card] = reading.read(f"question\tmin\tmax\nHow many keys?\t{low}\t{high}\n".encode(), name="a.tsv").pack.cards
    assert cells.parse_range(typed) == card.standard.range == ends


@pytest.mark.parametrize("number", ["1.500", "1.234"])
def test_a_typed_number_that_could_be_two_gets_a_message(number):
    with pytest.raises(PackError, match=f"“{number}” could be {number.replace('.', '')} or a number with decimals"):
        cells.parse_range(f"1 – {number}")


def test_a_stored_number_with_three_decimals_can_be_edited_again():
    assert cells.parse_range(cells.format_extra(Side("How far?", range=(1.234, 2.345)))) == (1.234, 2.345)


@seeded
@given(st.text("ab 日本?", max_size=20), st.text("ab 日本?", max_size=20))
def test_a_word_diff_holds_both_texts(old, new):
    pieces = diffs.diff_words(old, new)
    assert "".join(piece.text for piece in pieces if piece.fate != "added") == old
    assert "".join(piece.text for piece in pieces if piece.fate != "removed") == new


def test_choices_may_be_typed_with_a_japanese_keyboard_s_bar():
    assert cells.parse_side("どっち？", "窓側｜通路側", Kind.PERSONAL).choices == ("窓側", "通路側")
