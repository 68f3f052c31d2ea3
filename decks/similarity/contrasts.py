"""Telling apart questions that a sentence model scores alike: best and worst, days and weeks, 5 and 20, do and don't.

The words are English. In another language only numbers in digits are noticed.
"""

import hashlib
import re
from collections import defaultdict
from collections.abc import Mapping

from decks.cards.tokenizer import normalize

# On each scale, the alternatives are separated by bars, and the words within one mean the same.
SCALES = {
    "quality": "best good better favourite favorite love like enjoy nicest | worst bad worse hate dislike",
    "amount": "most more | least less fewest",
    "order": "first earliest | last latest final | next",
    "size": "biggest largest longest highest tallest | smallest shortest lowest",
    "age": "oldest older | youngest younger newest",
    "speed": "fastest quickest | slowest",
    "ease": "easiest easy | hardest hard difficult",
    "time": "before past | after future",
    "change": "start begin | stop quit",
    "memory": "remember | forget",
    "trade": "buy bought borrow borrowed | sell sold lend lent",
    "period": "seconds | minute minutes | hour hours | day days daily | week weeks weekly | month months | year years",
    "unit": "miles | kilometres kilometers km | metres meters | centimetres centimeters cm | yards | feet | inches"
    " | kilos kilograms kg | grams | pounds | litres liters | pints | gallons | dollars | euros",
    "weekday": "monday | tuesday | wednesday | thursday | friday | saturday | sunday",
    "season": "spring | summer | autumn | winter",
    "part of day": "morning | afternoon | evening night",
    "meal": "breakfast | lunch | dinner supper",
    "relative": "mother mum mom | father dad | brother brothers | sister sisters | aunt aunts | uncle uncles",
}
PLACES = {
    word: (scale, str(place))
    for scale, alternatives in SCALES.items()
    for place, words in enumerate(alternatives.split("|"))
    for word in words.split()
}
# "One" is left out, since it is more often a pronoun.
NUMBER_WORDS = {
    word: str(number)
    for number, word in enumerate(re.findall(r"\w+", "two three four five six seven eight nine ten eleven twelve"), 2)
} | {"twenty": "20", "fifty": "50", "hundred": "100", "thousand": "1000", "million": "1000000"}
WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d]+")
NEGATION = re.compile(r"\b(?:not|never|cannot|without)\b|n['’]t\b")
LEAST_LIKED = re.compile(r"\bleast favou?rite\b")

Contrasts = Mapping[str, list[str]]


def of(text: str) -> Contrasts:
    """Return the text's places on each scale that it mentions. They are stored, so they hold none of its words."""
    plain = LEAST_LIKED.sub("worst", normalize(text))
    found = defaultdict(set, negated={str(bool(NEGATION.search(plain)))})
    for word in WORD.findall(plain):
        if word in PLACES:
            scale, place = PLACES[word]
            found[scale].add(place)
        elif word[0].isdigit() or word in NUMBER_WORDS:
            digits = NUMBER_WORDS.get(word, word).replace(",", "")
            found["number"].add(hashlib.blake2b(digits.encode(), digest_size=4).hexdigest())
    return {scale: sorted(places) for scale, places in found.items()}


def conflict(one: Contrasts, other: Contrasts) -> bool:
    """Whether, on some scale, each text has a place that the other lacks."""
    shared = ((set(one[scale]), set(other[scale])) for scale in one.keys() & other.keys())
    return any(ours - theirs and theirs - ours for ours, theirs in shared)
