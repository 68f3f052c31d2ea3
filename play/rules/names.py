"""Cleaning and comparing players' names, by Unicode's data on ignorable and confusable characters."""

import unicodedata
from functools import lru_cache

import regex
from confusable_homoglyphs import categories, confusables

INVISIBLE = r"[\p{Default_Ignorable_Code_Point}\p{Cf}\p{Cc}\p{Cs}]"
# The last two are drawn as nothing, though Unicode counts them as symbols.
SPACES = regex.compile(r"[\s\N{BRAILLE PATTERN BLANK}\N{MUSICAL SYMBOL NULL NOTEHEAD}]+")
# Scotland's flag differs from England's only in its invisible tags.
FLAG = r"\N{WAVING BLACK FLAG}[\U000E0061-\U000E007A]{5}\N{CANCEL TAG}"
# A variation selector or a joiner shapes the character before it, as in emoji, Persian, Sinhala and Mongolian.
JOINED_CHARACTER = rf"(?!{INVISIBLE})\S\p{{Variation_Selector}}?[\p{{Join_Control}}\N{{MONGOLIAN VOWEL SEPARATOR}}]?"
NOT_SHOWN = regex.compile(rf"({FLAG}|{JOINED_CHARACTER})|{INVISIBLE}")
NOT_COMPARED = regex.compile(rf"({FLAG})|{INVISIBLE}")
BLANK = regex.compile(rf"(?:{INVISIBLE}|[ \p{{M}}])*+")
OVERRIDES = regex.compile(r"[\N{LEFT-TO-RIGHT OVERRIDE}\N{RIGHT-TO-LEFT OVERRIDE}]")
PHONETIC = regex.compile(r"[\p{Block=IPA_Extensions}\p{Block=Phonetic_Extensions}]")
# What different keyboards type for one and the same sign.
KEYBOARD_VARIANTS = str.maketrans(
    {
        "\N{ACUTE ACCENT}": "'",
        "\N{ARABIC LETTER FARSI YEH}": "\N{ARABIC LETTER YEH}",
        "\N{ARABIC LETTER KEHEH}": "\N{ARABIC LETTER KAF}",
    }
)


def is_blank(text: str) -> bool:
    """Whether the text shows nothing, or only accents with no letter under them."""
    return bool(BLANK.fullmatch(SPACES.sub(" ", text)))


def without_overrides(text: str) -> str:
    """The text without the controls that would show it backwards."""
    return OVERRIDES.sub("", text)


def clean(text: str) -> str:
    """The name as it is stored and shown. Empty if it would show nothing."""
    name = " ".join(NOT_SHOWN.sub(r"\1", SPACES.sub(" ", text)).split())
    return "" if is_blank(name) else unicodedata.normalize("NFC", name)


def key(name: str) -> str:
    """A key for comparing names that ignores case, width and invisible characters."""
    return comparable(name).casefold()


def alike(one: str, other: str) -> bool:
    """Whether a reader could take one name for the other."""
    first, second = comparable(one), comparable(other)
    return len(first) == len(second) and all(map(characters_alike, first, second))


@lru_cache(maxsize=4096)
def comparable(name: str) -> str:
    """The visible characters, decomposed, so that two names can be compared one character at a time."""
    visible = NOT_COMPARED.sub(r"\1", SPACES.sub(" ", name)).translate(KEYBOARD_VARIANTS)
    decomposed = " ".join(unicodedata.normalize("NFKD", visible).split())
    return "".join(c if len(c.casefold()) == 1 else c.casefold() for c in decomposed)


def characters_alike(one: str, other: str) -> bool:
    """Whether two characters are confusable. Letters that a script's readers tell apart, like Thai ด and ต, are not."""
    if one.casefold() == other.casefold():
        return True
    if script(one) and script(one) == script(other):
        # Within one script, only a capital and a small letter are confusable, such as I and l.
        return one.isupper() != other.isupper() and prototype(one) == prototype(other)
    pairs = [(one, other)]
    if one.isalpha() and other.isalpha():
        pairs += [(one.swapcase(), other), (one, other.swapcase())]
    return any(prototype(a) == prototype(b) for a, b in pairs)


@lru_cache(maxsize=4096)
def script(character: str) -> str:
    """The script that has this character in everyday use. Empty for punctuation, accents and phonetic signs."""
    found: str = categories.alias(character)
    return "" if found in ("COMMON", "INHERITED") or PHONETIC.match(character) else found


@lru_cache(maxsize=4096)
def prototype(character: str) -> str:
    """The character that stands for all that look like this one.

    The library lists each pair both ways, so a prototype has all its look-alikes and each of those has only it.
    """
    found = look_alikes(character)
    if len(found) != 1:
        return character
    return found[0] if len(look_alikes(found[0])) > 1 else min(character, found[0])


def look_alikes(character: str) -> list[str]:
    mark = "\N{LEFT-TO-RIGHT MARK}"  # the library keeps one on each side of a right-to-left character
    table = confusables.confusables_data
    return [entry["c"].strip(mark) for entry in table.get(character) or table.get(mark + character + mark, ())]
