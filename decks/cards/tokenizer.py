"""Splitting text into search terms. Decks and queries go through the same functions."""

import re
import unicodedata
from collections.abc import Iterator

from decks import pack

MAX_WORD_LENGTH = 32

# Scripts that put no space between words, or glue particles to them: Thai, Lao, Burmese, Khmer, kana, Han, Hangul.
UNSPACED = (
    "\u0e01-\u0eff\u1000-\u109f\u1780-\u17d3\u3005-\u3007\u3041-\u3096\u309d\u309e\u30f7-\u30fa\u30fc"
    "\u3400-\u9fff\uac00-\ud7a3\U00020000-\U0003134f"
)
INDIC = "\u0900-\u0963\u0966-\u0dff"  # their vowel signs are not letters to `\w`
EMOJI = "\u2600-\u27bf\U0001f300-\U0001faff"
UNSPACED_RUN = re.compile(f"[{UNSPACED}]+")
WORD = re.compile(f"(?:[^\\W_{UNSPACED}]|[{INDIC}])+|[{EMOJI}]")

# Accents, Hebrew and Arabic vowel points, and what is invisible. Kana's voicing marks stay: they make another word.
IGNORED = re.compile("[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u0640\u064b-\u065f\u00ad\u200c-\u200f\ufe00-\ufe0f]")
LETTER_REPLACEMENTS = str.maketrans(
    {"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "ı": "i", "ħ": "h"}
    | {chr(katakana): chr(katakana - 0x60) for katakana in range(0x30A1, 0x30F7)}
)


def normalize(text: str) -> str:
    """The text without case, accents or width, and with katakana as hiragana."""
    if text.isascii():
        return text.lower()
    bare = IGNORED.sub("", unicodedata.normalize("NFD", pack.fold(text)))
    return unicodedata.normalize("NFC", bare).translate(LETTER_REPLACEMENTS)


def spaced_words(folded: str) -> Iterator[str]:
    """The words in scripts that use spaces, each without a plural s."""
    for word in WORD.findall(folded):
        plural = len(word) > 3 and word[-1] == "s" and word[-2] != "s"
        yield (word[:-1] if plural else word)[:MAX_WORD_LENGTH]


def unspaced_runs(folded: str) -> list[str]:
    return UNSPACED_RUN.findall(folded)


def bigrams(run: str) -> list[str]:
    return [run[at : at + 2] for at in range(len(run) - 1)]


def index_terms(folded: str) -> set[str]:
    """The terms under which a text is indexed. In scripts without spaces, those are each character and each pair."""
    found = set(spaced_words(folded))
    for run in unspaced_runs(folded):
        found.update(run, bigrams(run))
    return found


def base_language(code: str) -> str:
    return code.partition("-")[0].lower()


def facet_term(name: str, value: str) -> str:
    """The index term for a filter, such as a kind or a tag. Its colons keep it apart from every word."""
    return f":{name}:{normalize(pack.tidy(value))}"


def is_facet(term: str) -> bool:
    return term.startswith(":")
