"""Undoes the usual disguises of a word: width, accents, look-alike letters, digits for letters, and repeats."""

import re
import unicodedata
from functools import lru_cache
from itertools import groupby

from play.rules import names

JAPANESE = re.compile("[ぁ-ヿ一-鿿]")
ACCENTS = re.compile("[\u0300-\u036f]")
GREEK_OR_CYRILLIC = re.compile("[\u0370-\u052f]")
WORD = re.compile(r"[a-z0-9@$*]+(?:[!|+]+[a-z0-9@$*]+)*")
HELD_LETTER = re.compile(r"([a-z])\1{2,}")
SPACED_LETTERS = re.compile(r"(?<=\b[a-z]) (?=[a-z]\b)")
# A 1 may stand for an i or for an l.
LOOK_ALIKES = [str.maketrans("0134578@$!|+9", f"o{one}eastbasi{one}tg") for one in "il"]
HIRAGANA_TO_KATAKANA = {code: code + 0x60 for code in range(ord("ぁ"), ord("ゖ") + 1)}


def visible(text: str) -> str:
    """The text in ordinary widths and shapes, without invisible characters."""
    return text if text.isascii() else names.NOT_COMPARED.sub("", unicodedata.normalize("NFKC", text))


def plain(text: str) -> str:
    """The text in lower case, without accents, and with Latin letters for those that look like them."""
    if not text.isascii():
        text = GREEK_OR_CYRILLIC.sub(lambda found: latin_for(found[0]), text)
        text = ACCENTS.sub("", unicodedata.normalize("NFD", text))
    return text.casefold()


@lru_cache(maxsize=512)
def latin_for(letter: str) -> str:
    return next((other for other in names.look_alikes(letter) if other.isascii() and other.isalpha()), letter)


def words_in(text: str) -> list[str]:
    return WORD.findall(text)


def readings(word: str) -> set[str]:
    """The words that this one may stand for. A number stands for none."""
    if word.isalpha():
        return {word, word.replace("ph", "f"), word.replace("v", "u"), re.sub("z$", "s", word), *unheld(word)}
    if word.isdigit():
        return set()
    spellings = {word.strip("*"), word.strip("*0123456789")}
    return {spelling.translate(table) for spelling in spellings for table in LOOK_ALIKES}


def unheld(text: str) -> set[str]:
    """The text with each letter that comes three times or more made single, and made double."""
    return {HELD_LETTER.sub(r"\1", text), HELD_LETTER.sub(r"\1\1", text)}


def phrase_readings(words: list[str]) -> set[str]:
    """The sentences that these words may stand for."""
    text = " ".join(words)
    return {text, SPACED_LETTERS.sub("", text), text.translate(LOOK_ALIKES[0]), *unheld(text)}


def skeleton(word: str) -> str:
    """The word with each run of a letter made one."""
    return "".join([letter for letter, _ in groupby(word)])


def is_stretched(typed: str, word: str) -> bool:
    """Whether `typed`, which has the word's skeleton, is the word with some letters held down.

    Doubling a letter often makes another word, as "rapping" and "Bonner" are. So a letter counts as held if it comes
    three times, or twice where spelling hardly ever doubles it.
    """
    runs = [(letter, len(list(run))) for letter, run in groupby(typed)]
    wanted = [len(list(run)) for _, run in groupby(word)]
    if any(length < least for (_, length), least in zip(runs, wanted, strict=True)):
        return False
    longer = [(at, letter, length) for at, (letter, length) in enumerate(runs) if length > wanted[at]]
    return any(length > 2 for _, _, length in longer) or all(
        len(word) > 3 and (letter in "ahiuxy" or at in (0, len(runs) - 1)) for at, letter, _ in longer
    )


def to_katakana(text: str) -> str:
    return text.translate(HIRAGANA_TO_KATAKANA)
