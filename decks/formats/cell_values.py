"""Parsing yes and no, ages, ratings and choices as people and spreadsheets write them."""

import re

from decks.formats.readers import column_names
from decks.formats.rows import truncate
from decks.pack import PackError, fold, gettext_noop

YES = frozenset(
    "yes y true t 1 1.0 x on oui o vrai ja j wahr sí si s verdadero はい 真 ○ ◯ 〇 あり 有 ✓ ✔ ☑ ✅ 🔞 "  # noqa: SIM905
    "18+ +18 adult adults nsfw black checked".split()
)
NO = frozenset(
    "no n false f 0 0.0 off non faux nein falsch falso いいえ 偽 なし 無 - – — ☐ sfw unchecked".split()  # noqa: SIM905
)
ADULT_RATINGS = frozenset(
    {"r", "x", "xxx", "nc17", "r18", "adult", "adults", "adultsonly", "nsfw", "explicit", "mature", "adulte", "adulto"}
)
AGE = re.compile(
    r"(?:ages?|ab|dès|from|over|>=?|\+)? ?(\d{1,2})(?:[.,]0+| ?[-–] ?\d{1,3})? ?"
    r"(?:\+|ans|años|jahren?|years?|歳(?:以上)?)?"
)
ANY_AGE = frozenset({"all", "all ages", "any", "everyone", "none", "tous", "alle", "todos", "全年齢", "-"})


def is_yes(text: str) -> bool:
    word = fold(text[:100]).rstrip(".!\ufe0f")
    if word not in YES and word not in NO and text.strip():
        message = gettext_noop("“%(value)s” does not say whether this is a black card. Write yes or no.")
        raise PackError(message, field="adult", value=truncate(text))
    return word in YES


def is_adult_age(text: str) -> bool:
    word = fold(text[:100])
    if found := AGE.fullmatch(word):
        return int(found[1]) >= 18
    if word in ANY_AGE or word in ADULT_RATINGS:
        return word in ADULT_RATINGS
    message = gettext_noop("“%(value)s” is not an age, so it does not say whether this is a black card.")
    raise PackError(message, field="adult", value=truncate(text))


def is_adult_rating(text: str) -> bool:
    word = fold(text[:100])
    return re.sub(r"[ -]", "", word) in ADULT_RATINGS or word == "18" or column_names.has_adult_mark(word)


def split_choices(text: str) -> list[str]:
    """Split at each bar that has no backslash before it."""
    return [choice.replace("\\|", "|") for choice in re.split(r"(?<!\\)\|", text, maxsplit=1000)]
