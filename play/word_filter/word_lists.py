"""Loads the lists of rude words: the package glin-profanity's, and the words that flag a card as adult."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import NamedTuple

from decks.moderation import adult_words
from play.word_filter import corrections
from play.word_filter.spelling import JAPANESE, plain, skeleton, to_katakana, words_in

LANGUAGES = ("english", "french", "japanese")
KATAKANA = "ァ-ヶー"
MIN_KATAKANA_INSIDE = 5  # a shorter word is too often part of another, as アナル is of アナルコ


class WordLists(NamedTuple):
    words: dict[str, list[str]]  # by their skeletons
    phrases: re.Pattern[str]  # of several words, and emoji
    japanese: re.Pattern[str]


def listed_entries() -> set[str]:
    from glin_profanity.data.dictionary import dictionary  # only a room with the filter pays for the import

    entries = {entry for language in LANGUAGES for entry in dictionary.get_words(language)}
    entries.update(adult_words.WORDS, *adult_words.ONLY_IN.values())
    entries = {unicodedata.normalize("NFKC", entry).lower() for entry in entries}
    return entries - corrections.EVERYDAY | corrections.MISSING


@cache
def load() -> WordLists:
    words: dict[str, list[str]] = {}
    phrases: list[str] = []
    japanese = [pattern for pattern in adult_words.JAPANESE.split() if not is_everyday(pattern)]
    for entry in sorted(listed_entries()):
        if JAPANESE.search(entry):
            japanese += japanese_patterns(entry)
        elif (word := plain(entry)).isalpha():
            words.setdefault(skeleton(word), []).append(word)
        elif len(parts := words_in(word)) > 1:
            phrases.append(rf"\b{re.escape(' '.join(parts))}s?\b")
            words.setdefault(skeleton("".join(parts)), []).append("".join(parts))
    return WordLists(
        words, re.compile("|".join(phrases)), re.compile("|".join([*japanese, *corrections.MISSING_PATTERNS, "🖕"]))
    )


@lru_cache(maxsize=1024)
def starting_with(letter: str, length: int) -> list[str]:
    return [word for group in load().words.values() for word in group if (word[0], len(word)) == (letter, length)]


def is_everyday(pattern: str) -> bool:
    return pattern.partition("(")[0] in corrections.EVERYDAY


def japanese_patterns(entry: str) -> list[str]:
    """Patterns for an entry, which is also looked for in katakana if it is in hiragana."""
    entry = re.sub("[ ・]", "", entry)
    return [
        f"(?<![{KATAKANA}]){word}(?![{KATAKANA}])"
        if re.fullmatch(f"[{KATAKANA}]+", word) and len(word) < MIN_KATAKANA_INSIDE
        else re.escape(word)
        for word in dict.fromkeys([entry, to_katakana(entry)])
    ]
