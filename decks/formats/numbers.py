"""Parsing numbers as people and spreadsheets write them, for both the importer and the editor."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from decks.formats.rows import NumericCell, truncate
from decks.pack import PackError, gettext_noop

MAX_NUMBER_LENGTH = 350  # enough for the smallest float, written without an exponent
PLAIN_NUMBER = re.compile(r"-?\d{1,40}(\.\d{1,40})?([eE][-+]?\d{1,3})?")
SPACED_NUMBER = re.compile(r"\d{1,3}([ '’_]\d{3})+([.,]\d+)?")
# 1,234 and 1.234 are each a thousand times more in one country than in another.
AMBIGUOUS_NUMBER = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")
NUMBER_BY_DECIMAL_MARK = {
    ".": re.compile(r"-?([1-9]\d{0,2}(,\d{2,3})*,\d{3}|\d*)(\.\d+)?([eE][-+]?\d{1,3})?"),
    ",": re.compile(r"-?([1-9]\d{0,2}(\.\d{3})+|\d*)(,\d+)?([eE][-+]?\d{1,3})?"),
}
RANGE = re.compile(r"[\[(]? ?(.+?) ?(?:(?<![eE])-|–|—|\.{2,3}|~|〜|\bto\b|\bà\b|\bbis\b|\ba\b|;|\||, ) ?(.+?) ?[\])]?")


def normalize_number(text: str) -> str:
    text = unicodedata.normalize("NFKC", text[:MAX_NUMBER_LENGTH]).strip().removeprefix("+").replace("−", "-")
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
    """Parses the numbers of one file, or of one typed range. An ambiguous number such as 1.500 raises PackError."""

    usual_mark: str = ""  # the decimal mark that this kind of file usually has
    proven_mark: str = ""  # the one that its unambiguous numbers all have
    guessed: tuple[str, float] | None = None  # the first separator taken for thousands: the text and its value

    def learn(self, texts: Iterable[str]) -> None:
        """Work out the decimal mark from all the numbers that are about to be read."""
        written = [
            normalize_number(text) for text in set(texts) if not isinstance(text, NumericCell) and not text.isdigit()
        ]
        proofs = {marks[0] for text in written if len(marks := possible_decimal_marks(text)) == 1}
        self.proven_mark = proofs.pop() if len(proofs) == 1 else ""

    def read(self, cell: str) -> float:
        if (isinstance(cell, NumericCell) or cell.isdigit()) and PLAIN_NUMBER.fullmatch(cell):
            return float(cell)
        text = normalize_number(cell)
        if len(cell) > MAX_NUMBER_LENGTH or not (marks := possible_decimal_marks(text)):
            raise PackError(gettext_noop("“%(value)s” is not a number."), field="range", value=truncate(cell))
        mark = marks[0]
        if found := AMBIGUOUS_NUMBER.fullmatch(text):
            mark = self.proven_mark or self.guess(text, found[1])
        return float(text.replace("," if mark == "." else ".", "").replace(",", "."))

    def guess(self, text: str, separator: str) -> str:
        """The decimal mark to assume for an ambiguous number, where one reading is far likelier."""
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
