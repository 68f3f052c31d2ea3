"""Parses a typed number, in any common digits and separators."""

import re
import unicodedata

from play.rules.base import MoveRefused, gettext_noop

MAX_LENGTH = 200
SEPARATORS = str.maketrans({"’": " ", "'": " ", "_": " ", "٬": " ", "٫": ".", "、": ",", "。": "."})
# Thousands, or the lakhs and crores of South Asia. No decimals have three digits, so "1,500" is never one and a half.
GROUPED = re.compile(
    r"(?P<whole>[1-9]\d{0,2}(?P<mark>[., ])\d{3}(?:(?P=mark)\d{3})*)(?:(?!(?P=mark))[.,](?P<part>\d*))?"
)
LAKHS = re.compile(r"(?P<whole>[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(?P<part>\d*))?")
PLAIN = re.compile(r"(?P<whole>\d*)(?:[.,](?P<part>\d*))?")


def parse_hundredths(text: str) -> int:
    """The number times 100. Refuses one that is negative, ambiguous or too long."""
    if len(text := text.strip()) > MAX_LENGTH:
        raise MoveRefused(gettext_noop("Use at most twelve digits."))
    if len(text) <= 12 and text.isascii() and text.isdecimal():
        return 100 * int(text)
    # Normalising would make 103 of "10³".
    text = "".join("?" if unicodedata.category(c) == "No" else c for c in text)
    text = " ".join(unicodedata.normalize("NFKC", text).translate(SEPARATORS).split()).removeprefix("+")
    text = "".join(str(unicodedata.decimal(c, c)) for c in text if unicodedata.category(c) != "Cf")
    if re.fullmatch(r"[-−] ?[\d., ]+", text):
        raise MoveRefused(gettext_noop("Write a number that is zero or more."))
    if not re.fullmatch(r"[\d., ~–/-]*\d[\d., ~–/-]*", text):
        raise MoveRefused(gettext_noop("Write a number in digits, and nothing else."))
    found = GROUPED.fullmatch(text) or LAKHS.fullmatch(text) or PLAIN.fullmatch(text)
    whole = re.sub(r"\D", "", found["whole"]).lstrip("0") if found else ""
    part = (found and found["part"]) or ""
    # "1500,000" is a slip for either 1,500 or 1,500,000.
    if found is None or (len(part) == 3 and whole and found.re is PLAIN):
        raise MoveRefused(gettext_noop("That could be more than one number. Write it like 1500 or 1.5."))
    if len(part.rstrip("0")) > 2:
        raise MoveRefused(gettext_noop("Use at most two decimals."))
    if len(whole) > 12:
        raise MoveRefused(gettext_noop("Use at most twelve digits."))
    return int(whole + part.ljust(2, "0")[:2])
