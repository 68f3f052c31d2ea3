"""Flagging adult words, links and contact details for a reviewer. A flag is only a hint, and blocks nothing."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from decks.moderation import adult_words
from decks.pack import Card, Pack


class FlagKind(StrEnum):
    ADULT = "adult"
    LINK = "link"
    CONTACT = "contact"


@dataclass(frozen=True, slots=True)
class ContentFlag:
    kind: FlagKind
    found: str


INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069]")
ACCENTS = re.compile("[\u0300-\u036f]")
LATIN_WORD = re.compile(r"[a-z0-9À-ÖØ-öø-ſ]+")
JAPANESE = re.compile("|".join(adult_words.JAPANESE.split()))
TOP_LEVEL_DOMAINS = (
    "com|net|org|info|biz|io|co|me|gg|ly|tv|app|dev|xyz|site|shop|link|eu|uk|fr|be|ch|ca|de|ru|cn|jp|example"
)
# Each pattern matches only from the start of a run of characters, so that a long run takes linear time.
EMAIL = re.compile(
    r"(?<![a-z0-9._+-])[a-z0-9._+-]+(?:@| ?[(\[]at[)\]] ?)[a-z0-9-]+(?:(?:\.| ?[(\[]dot[)\]] ?)[a-z0-9-]+)+"
)
LINK = re.compile(
    rf"(?:https?://|www\.)[!-~]+|(?<![a-z0-9.-])(?:[a-z0-9-]+(?:\.|\[\.\]))+(?:{TOP_LEVEL_DOMAINS})(?![a-z0-9À-ſ])(?:/[!-~]*)?"
)
HANDLE = re.compile(
    r"(?<![a-z0-9])@[a-z_][a-z0-9_.]{2,}|(?:line|snap|insta|telegram|discord|whatsapp) ?(?:id)? ?: ?[a-z0-9_.#+-]{3,}"
)
# Large numbers are common on cards, so a telephone number must start or be grouped like one.
PHONE = re.compile(
    r"(?<![\d.,])(?<!\d )(?:(?:\+|\(?0)\d(?:[ .()\-‐−ー]{0,2}\d){7,12}|\(?\d{3}\)?[ .-]\d{3}[ .-]\d{4})(?!\d)"
)
COULD_BE_CONTACT = re.compile(r"[@:\[(]|\.[a-z]|\d\d")


def strip_accents(word: str) -> str:
    return word if word.isascii() else ACCENTS.sub("", unicodedata.normalize("NFD", word))


def find_adult_words(text: str, language: str) -> list[str]:
    """Return the adult words in the text, from every language's list. Ambiguous words count only in `language`."""
    ambiguous = adult_words.ONLY_IN.get(language.partition("-")[0].lower(), frozenset())
    words = LATIN_WORD.findall(text)
    plain = [strip_accents(word) for word in words]
    found = [word for word, key in zip(words, plain, strict=True) if key in adult_words.WORDS or key in ambiguous]
    if not adult_words.PHRASE_OPENINGS.isdisjoint(plain):
        spaced = f" {' '.join(plain)} "
        found += [phrase for phrase in adult_words.PHRASES if f" {phrase} " in spaced]
    return found if text.isascii() else found + JAPANESE.findall(text)


def for_texts(texts: Iterable[str], *, language: str, black: bool = False) -> tuple[ContentFlag, ...]:
    """Return the flags for these texts. With `black`, adult words are expected and not flagged."""
    text = INVISIBLE.sub("", unicodedata.normalize("NFKC", "\n".join(texts))).lower()
    flags = [] if black else [ContentFlag(FlagKind.ADULT, word) for word in find_adult_words(text, language)]
    if COULD_BE_CONTACT.search(text):
        for kind, pattern in (
            (FlagKind.CONTACT, EMAIL),
            (FlagKind.LINK, LINK),
            (FlagKind.CONTACT, HANDLE),
            (FlagKind.CONTACT, PHONE),
        ):
            flags += [ContentFlag(kind, found.rstrip(".,?!")) for found in pattern.findall(text)]
            text = pattern.sub("\n", text)
    return tuple(dict.fromkeys(flags))


def for_card(card: Card, *, language: str) -> tuple[ContentFlag, ...]:
    return for_texts(card.texts, language=language, black=card.adult)


def for_details(details: Pack, *more: str) -> tuple[ContentFlag, ...]:
    return for_texts((details.title, details.description, *details.tags, *more), language=details.language)
