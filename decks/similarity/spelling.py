"""Comparing questions by their letters, which needs no model."""

import re
from collections.abc import Iterator, Sequence

from rapidfuzz import fuzz, process

from decks.cards.tokenizer import normalize

NEAR_DUPLICATE_PERCENT = 90  # percent of letters in common, in order
MAX_SIDES_TO_COMPARE_ALL = 1_000  # sides; a larger deck has each compared with its neighbours in three orders
NEIGHBOURS = 4
PUNCTUATION = re.compile(r"[?!.,;:'\"“”‘«»()¿¡。、「」…]")


def comparison_key(text: str) -> str:
    """A key that is equal for two questions that differ only in case, accents and punctuation."""
    return " ".join(PUNCTUATION.sub(" ", normalize(text)).split()) or text


def near_pairs(texts: Sequence[str]) -> Iterator[tuple[str, str]]:
    if len(texts) <= MAX_SIDES_TO_COMPARE_ALL:
        for at, text in enumerate(texts, 1):
            for other, *_ in process.extract(text, texts[at:], scorer=fuzz.ratio, score_cutoff=NEAR_DUPLICATE_PERCENT):
                yield text, other
        return
    for order in (sorted(texts), sorted(texts, key=lambda text: text[::-1]), sorted(texts, key=longest_words_first)):
        for distance in range(1, NEIGHBOURS + 1):
            pairs = zip(order, order[distance:], strict=False)
            yield from ((text, other) for text, other in pairs if fuzz.ratio(text, other) >= NEAR_DUPLICATE_PERCENT)


def longest_words_first(text: str) -> str:
    return " ".join(sorted(sorted(text.split()), key=len, reverse=True))
