"""Yes and no, ages, numbers and choices, as people and spreadsheets write them."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from decks.formats.readers import column_names
from decks.formats.rows import NumericCell, truncate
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
    """Splits at bars, but for those after a backslash."""
    return [choice.replace("\\|", "|") for choice in re.split(r"(?<!\\)\|", text, maxsplit=1000)]


PLAIN_NUMBER = re.compile(r"-?\d{1,40}(\.\d{1,40})?([eE][-+]?\d{1,3})?")
SPACED_NUMBER = re.compile(r"\d{1,3}([ '’_]\d{3})+([.,]\d+)?")
# 1,234 and 1.234 are each a thousand times more in one country than in another.
AMBIGUOUS_NUMBER = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")
NUMBER_BY_DECIMAL_MARK = {
    ".": re.compile(r"-?(\d{1,3}(,\d{2,3})*,\d{3}|\d*)(\.\d+)?([eE][-+]?\d{1,3})?"),
    ",": re.compile(r"-?(\d{1,3}(\.\d{3})+|\d*)(,\d+)?([eE][-+]?\d{1,3})?"),
}
RANGE = re.compile(r"[\[(]? ?(.+?) ?(?:(?<![eE])-|–|—|\.{2,3}|~|〜|\bto\b|\bà\b|\bbis\b|\ba\b|;|\||, ) ?(.+?) ?[\])]?")


def normalize_number(text: str) -> str:
    text = unicodedata.normalize("NFKC", text[:100]).strip().removeprefix("+").replace("−", "-")
    return re.sub("[ '’_]", "", text) if SPACED_NUMBER.fullmatch(text) else text


def possible_decimal_marks(text: str) -> list[str]:
    """The decimal marks with which this is a number."""
    return [
        mark for mark, form in NUMBER_BY_DECIMAL_MARK.items() if form.fullmatch(text) and re.match(r"-?[.,]?\d", text)
    ]


def split_range(text: str) -> tuple[str, str]:
    if not (found := RANGE.fullmatch(unicodedata.normalize("NFKC", text[:100]).strip())):
        raise PackError(gettext_noop("“%(value)s” is not a range such as 1-15."), field="range", value=truncate(text))
    return found[1], found[2]


@dataclass(slots=True)
class NumberParser:
    """Reads one file's numbers, and keeps those that it had to take one way or the other."""

    usual_mark: str = ""
    proven_mark: str = ""
    guessed: tuple[str, float] | None = None

    def learn(self, texts: Iterable[str]) -> None:
        written = [
            normalize_number(text) for text in set(texts) if not isinstance(text, NumericCell) and not text.isdigit()
        ]
        proofs = {marks[0] for text in written if len(marks := possible_decimal_marks(text)) == 1}
        self.proven_mark = proofs.pop() if len(proofs) == 1 else ""

    def read(self, cell: str) -> float:
        if (isinstance(cell, NumericCell) or cell.isdigit()) and PLAIN_NUMBER.fullmatch(cell):
            return float(cell)
        text = normalize_number(cell)
        if len(cell) > 100 or not (marks := possible_decimal_marks(text)):
            raise PackError(gettext_noop("“%(value)s” is not a number."), field="range", value=truncate(cell))
        mark = marks[0]
        if found := AMBIGUOUS_NUMBER.fullmatch(text):
            mark = self.proven_mark or self.guess(text, found[1])
        return float(text.replace("," if mark == "." else ".", "").replace(",", "."))

    def guess(self, text: str, separator: str) -> str:
        if separator == self.usual_mark == "." and not text.endswith("0"):
            return "."
        thousands = text.replace(separator, "")
        if text.endswith("000") or (separator == "," and self.usual_mark != ","):
            self.guessed = self.guessed or (text, int(thousands))
            return "." if separator == "," else ","
        message = gettext_noop(
            "“%(value)s” could be %(large)s or a number with decimals. Write %(large)s or %(small)s."
        )
        small = text.rstrip("0") if text.endswith("0") else text + "0"
        raise PackError(message, field="range", value=text, large=thousands, small=small)
