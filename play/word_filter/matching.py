"""Looks for listed words in a text. It matches whole words, so that "Scunthorpe" and "class" pass."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import groupby, pairwise

from play.word_filter import corrections, spelling, word_lists


def any_of(entries: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(entries, key=len, reverse=True)))


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """Compile on first use, so that a server with no filtered room never does."""
    return re.compile(pattern)


INNOCENT = rf"(?i)\b(?:{any_of(corrections.INNOCENT)})\b".replace(r"\ ", "[ -]")
INNOCENT_JAPANESE = any_of(corrections.INNOCENT_JAPANESE)
JOINED = any_of(corrections.JOINED)
COMPOUND = rf"(?:{JOINED})*(?:{any_of(corrections.STEMS)}|shitt|slutt)(?:{JOINED}|{any_of(corrections.ENDINGS)})?s?"
INSIDE = any_of(corrections.INSIDE_ANY_WORD)
# A given name before a surname, as in "Dick Van Dyke", or a surname after an initial.
NAME_IN_FULL = rf"\bDick(?= (?!(?i:{JOINED})s?\b)[A-Z][a-z])|(?<=\b[A-Z]\. )Dick\b"
CAPITAL_IN_A_WORD = r"(?<=[a-z]{2})(?=[A-Z][a-z]{2})"
BETWEEN_JAPANESE = r"(?<=[ぁ-ヿ一-鿿])[ ・._*~〜-]+(?=[ぁ-ヿ一-鿿])"


def is_rude(text: str, language: str = "en") -> bool:
    """Whether the text has a listed word, plain or in disguise.

    A word that is rude in only one language counts if the text reads as that language, or failing any sign of which
    it is in, if `language` is that one.
    """
    text = spelling.visible(text)
    if not text.isascii() and has_japanese_word(text):
        return True
    text = compiled(INNOCENT).sub(" ok ", compiled(NAME_IN_FULL).sub("ok", text))
    words = spelling.words_in(spelling.plain(text))
    if any(map(word_lists.load().phrases.search, spelling.phrase_readings(words))):
        return True
    language = language_of(words, language)
    parts = spelling.words_in(spelling.plain(compiled(CAPITAL_IN_A_WORD).sub(" ", text)))
    return any(is_rude_word(word, language) for word in {*words, *parts, *spelt_out(words)})


def has_japanese_word(text: str) -> bool:
    spellings = {text.lower(), compiled(BETWEEN_JAPANESE).sub("", text.lower())}
    return any(word_lists.load().japanese.search(compiled(INNOCENT_JAPANESE).sub("、", it)) for it in spellings)


def language_of(words: list[str], default: str) -> str:
    counts = {language: len(markers.intersection(words)) for language, markers in corrections.MARKERS.items()}
    return default if len(set(counts.values())) == 1 else max(counts, key=counts.__getitem__)


def spelt_out(words: list[str]) -> Iterator[str]:
    """The words that are spelt a letter at a time, or cut in two."""
    for single, run in groupby(words, key=lambda word: len(word) == 1):
        if single and len(letters := "".join(run)) > 2:
            yield from (letters, letters[1:])  # the first may be a word, as in "a b i t c h"
    for first, second in pairwise(words):
        if first + second in corrections.INSIDE_ANY_WORD:
            yield first + second


@lru_cache(maxsize=4096)
def is_rude_word(word: str, language: str) -> bool:
    harmless = {it for other, only in corrections.ONLY_IN.items() if other != language for it in only}
    return any(
        compiled(INSIDE).search(reading)
        or compiled(COMPOUND).fullmatch(reading)
        or any(found not in harmless and found.removesuffix("s") not in harmless for found in listed_as(reading))
        for reading in spelling.readings(word)
    )


def listed_as(reading: str) -> Iterator[str]:
    """The listed words that this one is a spelling or the plural of. A star stands for any letter."""
    words = word_lists.load().words
    if "*" in reading:
        alike = word_lists.starting_with(reading[0], len(reading))
        yield from (word for word in alike if all(typed in ("*", it) for typed, it in zip(reading, word, strict=True)))
    for typed in {reading, reading.removesuffix("s")}:
        yield from (word for word in words.get(spelling.skeleton(typed), ()) if spelling.is_stretched(typed, word))
