"""Exported files import back as the same cards."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from decks.formats import writers
from decks.pack import CARD_ID, Card, Kind, License, Pack, Side, tidy
from tests.support.import_files import read

AWKWARD = [*"='+-@\",;|\\ #?{[é傘🎲\u200d\u200f", "# ", "1. ", "&amp;", "<b>", "_x000D_", "---", "sep=", "Ã©"]
AWKWARD += ["standard", "Total", "yes", "007", "1e3"]


def texts(limit):
    pieces = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=6), min_size=1, max_size=5)
    return pieces.map(lambda parts: tidy("".join(parts))).filter(lambda text: 0 < len(text) <= limit)


# A spreadsheet keeps 15 digits.
numbers = st.integers(0, 10**12 - 1) | st.integers(0, 10**9).map(lambda n: n / 1000)
SIDES = {
    Kind.PERSONAL: st.builds(Side, texts(300), st.lists(texts(80), max_size=6).map(tuple)),
    Kind.NUMBER: st.builds(Side, texts(300), range=st.none() | st.tuples(numbers, numbers).map(sorted).map(tuple)),
}


@st.composite
def packs(draw):
    kind = draw(st.sampled_from(Kind))
    ids = st.from_regex(CARD_ID, fullmatch=True) | st.sampled_from(["-", "---", "007", "id", "Total", "1e3"])
    tags = st.lists(texts(30) | st.sampled_from(["black", "nsfw", "2", "default", "a::b"]), max_size=3).map(tuple)
    card = st.builds(Card, SIDES[kind], st.none() | SIDES[kind], st.booleans(), ids, tags, st.just("") | texts(150))
    cards = draw(st.lists(card, min_size=1, max_size=4, unique_by=lambda card: card.id))
    return Pack(draw(texts(100)), kind, tuple(cards), license=draw(st.sampled_from(License)), authors=("maya",))


@pytest.mark.slow
@settings(max_examples=120, derandomize=True, deadline=None, database=None)
@given(packs())
@example(Pack("Sums", Kind.NUMBER, (Card(Side("Total", range=(1.234, 1234)), id="Total"),)))
@example(Pack("Escapes", Kind.PERSONAL, (Card(Side("_x000D_"), id="k1"),)))
@example(Pack("Bars", Kind.PERSONAL, (Card(Side("Which?", ("a\\|b", "c\\", "\\\\|", "d")), id="k1"),)))
def test_json_tables_and_xlsx_come_back_as_the_same_cards(pack):
    assert read(writers.write(pack, "json")).pack == pack
    for format in ("csv", "tsv", "xlsx"):
        found = read(writers.write(pack, format))
        assert (format, found.pack.cards, found.bad_rows) == (format, pack.cards, ())


def test_an_exported_table_comes_back_though_its_rows_look_like_code():
    pack = Pack("Code", Kind.PERSONAL, tuple(Card(Side(f"Explain x = new Cat({n})"), id=f"k{n}") for n in range(3)))
    assert read(writers.write(pack, "csv")).pack.cards == pack.cards


questions = st.from_regex(r"[A-Z][a-z]{1,8}([,;:]? [a-zé]{1,8}){1,5}\?", fullmatch=True).map(Side)


@pytest.mark.slow
@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(st.lists(st.builds(Card, questions, st.none() | questions), min_size=1, unique_by=lambda card: card.standard))
def test_plain_lines_come_back_as_the_same_questions(cards):
    found = read(writers.write(Pack("Mine", Kind.PERSONAL, tuple(cards)), "txt"), "mine.txt")
    assert [card.sides for card in found.pack.cards] == [card.sides for card in cards]
