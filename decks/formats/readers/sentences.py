"""Heuristics for whether a text is words, a sentence or a question."""

import re
from collections.abc import Callable, Sequence

from decks.formats import cell_values
from decks.pack import fold

# These include the Greek and Arabic question marks.
QUESTION_END = re.compile(r"[?？\u037e؟][\"'”’»)\s]*$")
SENTENCE_END = re.compile(r"[?？\u037e؟.!…。！][\"'”’»)\s]*$")
UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u4e00-\u9fff]")
NOT_WORDS = re.compile(r"[\W\d_]*|\S+://\S+|\S+@\S+|[\d-]{10}[T ][\d:.Z+-]+|(?=.*\d)[A-Za-z\d_-]+")


def is_question(text: str) -> bool:
    return bool(QUESTION_END.search(text[-12:]))


def has_end_mark(text: str) -> bool:
    return bool(SENTENCE_END.search(text[-12:]))


def is_words(text: str) -> bool:
    """Whether the text is words, and not a number, a date, a URL, an email address, a code, or yes or no."""
    text = text[:200].strip()
    return not NOT_WORDS.fullmatch(text) and fold(text) not in cell_values.YES and fold(text) not in cell_values.NO


def is_sentence(text: str) -> bool:
    start = text[:200]
    return is_question(text) or (
        is_words(text) and (has_end_mark(text) or len(start.split()) > 3 or len(UNSPACED.findall(start)) > 7)
    )


def fraction(test: Callable[[str], bool], texts: Sequence[str]) -> float:
    return sum(map(test, texts)) / len(texts) if texts else 0
