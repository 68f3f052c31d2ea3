from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from play.rules import names

SCOTLAND = "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"
WALES = "🏴\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f"
REAL = [
    *("Ana", "Anna", "Aña", "Ian", "Lan", "Marnie", "Mamie", "Ali", "Zoë", "Zoe", "Ana L", "Ana 1", "Jean-Luc"),
    *("Akın", "Akin", "Łucja", "Lucja", "Søren", "Soren", "Dũng", "Dung", "Đức", "Kaʻiulani", "O’Brien", "Kɔfi"),
    *("Нана", "Haha", "Анна", "Йосип", "Иосип", "Νίκος", "Արամ", "ნინო", "דן", "דו", "ሰላም"),
    *("ثريا", "پريا", "علي", "على", "علی\u200cرضا", "ดาว", "ตาว", "प्रिया", "ශ්\u200dරී", "രാമന്\u200d"),
    *("王士", "王土", "葛\U000e0100城", "さくら", "サクラ", "민준", "민중", "ᠨᠠᠷ\u180eᠠ"),
    *("👩🏽\u200d🚀", "👩🏿\u200d🚀", "🏳\ufe0f\u200d🌈", "❤\ufe0f", "1\ufe0f\u20e3", "🇧🇷", "🇵🇹", SCOTLAND, WALES),
]


@pytest.mark.parametrize("name", REAL, ids=ascii)
def test_a_real_name_is_kept_as_it_was_typed(name):
    assert names.clean(f" {name} ") == name


def test_different_real_names_can_sit_at_one_table():
    assert [pair for pair in combinations(REAL, 2) if names.alike(*pair)] == []


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Ana", "An\u034fa"),
        ("Ana", "Ana\ufe00"),
        ("Ana", "Ana\U000e0100"),
        ("Ana", "A\u200dna"),
        ("Ana", "Ana\u3164"),
        ("Ana", "Ana\U000e0067"),
        ("Ana", "\N{CYRILLIC CAPITAL LETTER A}na"),
        ("Ana", "\N{CYRILLIC SMALL LETTER A}NA"),
        ("Ana", "\N{GREEK CAPITAL LETTER ALPHA}na"),
        ("Ana", "An\N{LATIN SMALL LETTER ALPHA}"),
        ("Ana", "𝐀𝐧𝐚"),
        ("Ivan B", "\N{CYRILLIC CAPITAL LETTER BYELORUSSIAN-UKRAINIAN I}van \N{CYRILLIC CAPITAL LETTER VE}"),
        ("Zoë", "Zo\N{CYRILLIC SMALL LETTER IO}"),
        ("Alice", "AIice"),
        ("Straße", "STRASSE"),
        ("Jean-Luc", "Jean\N{NON-BREAKING HYPHEN}Luc"),
        ("Ana B", "Ana\u2800 B"),
        ("مريم", "مریم"),
        ("❤", "❤\ufe0f"),
        *(("O'Brien", f"O{mark}Brien") for mark in "’‘ʼ`´"),
    ],
    ids=ascii,
)
def test_names_that_look_the_same_are_one_name(one, other):
    assert names.alike(one, names.clean(other))
    assert names.alike(other, one)


@pytest.mark.parametrize(
    "text", ["", "\u115f", "\u1160", "\u3164", "\uffa0", "\u2800", "\u034f", "\ufe0f", "\u0301", " \u200d\0"], ids=ascii
)
def test_what_shows_nothing_is_no_name(text):
    assert names.clean(text) == ""


@pytest.mark.parametrize("text", ["\u202eAna", "A\u202ena\u202c", "\u2067Ana", "Ana\u200f", "A\ud800na\n"], ids=ascii)
def test_a_name_keeps_no_control_that_could_turn_it_round(text):
    assert names.clean(text) == "Ana"


@given(st.text(st.characters() | st.sampled_from("\u200d\ufe0f\u034f\u0301 a"), max_size=12))
def test_cleaning_a_name_twice_changes_nothing_more(text):
    assert names.clean(names.clean(text)) == names.clean(text)
