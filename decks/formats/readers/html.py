"""Stripping HTML tags and entities from a card's text."""

import html
import html.entities
import re

ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|[A-Za-z][A-Za-z\d]{1,30});")
TAG = re.compile(r"<(?:(/?[A-Za-z][\w:-]*+)|!)[^<>]*+>")
DETAILS = re.compile(r"<(/?)details\b", re.IGNORECASE)
HEADING = re.compile(r"\s*<h([1-6])\b[^<>]*+>.*</h\1>\s*", re.IGNORECASE)
BLOCK_TAGS = frozenset("br div p li ul ol tr td th hr h1 h2 h3 h4 h5 h6 blockquote".split())  # noqa: SIM905
HIDDEN_TAGS = frozenset({"script", "style", "rt", "rp"})
MEDIA_TAGS = frozenset({"img", "audio", "video"})
INLINE_TAGS = frozenset(
    "a b i u s em strong span font sub sup code kbd mark small big del ins ruby details summary".split()  # noqa: SIM905
)
KNOWN_TAGS = BLOCK_TAGS | HIDDEN_TAGS | MEDIA_TAGS | INLINE_TAGS
PAGE_TAGS = frozenset({"html", "head", "body", "table", "thead", "tbody", "section", "center"})
# Any longer text is a bad row with or without its markup.
MAX_TEXT_LENGTH = 20_000


def unescape_entities(text: str) -> str:
    """Decodes only complete entities. `html.unescape` alone would also turn `R&copy` into `R©`."""
    if "&" not in text or len(text) > MAX_TEXT_LENGTH:
        return text
    return ENTITY.sub(lambda found: html.unescape(found[0]) if is_entity(found[0]) else found[0], text)


def is_only_tags(text: str) -> bool:
    """Whether a line is HTML with no words. `<your name>` is a blank to fill in, not a tag."""
    if not text.startswith("<") or TAG.sub("", text).strip():
        return False
    return all(not name or name.startswith("/") or name.lower() in KNOWN_TAGS | PAGE_TAGS for name in TAG.findall(text))


def heading_level(line: str) -> int:
    """The level of a line such as `<h2>Food</h2>`, or 0."""
    return int(found[1]) if len(line) <= 1000 and (found := HEADING.fullmatch(line)) else 0


def is_entity(text: str) -> bool:
    return text[1] == "#" or text[1:] in html.entities.html5


def strip_tags(text: str) -> tuple[str, bool]:
    """The text without its tags, and whether any of them was a picture or a sound."""
    if len(text) > MAX_TEXT_LENGTH:
        return text, False
    words, tag, has_media = [], "", False
    # `html.parser` would take quadratic time in the number of unclosed tags.
    for at, part in enumerate(TAG.split(text)):
        if at % 2:
            tag = (part or "").lower()
            has_media |= tag in MEDIA_TAGS
            words.append(" " * (tag.lstrip("/") in BLOCK_TAGS))
        elif tag not in HIDDEN_TAGS:
            words.append(unescape_entities(part))
    return "".join(words), has_media


def enclosed(text: str) -> dict[int, int]:
    """Maps the first line of each closed, outermost `<details>` to its last line."""
    found, first, depth = {}, 0, 0
    for number, line in enumerate(text.split("\n"), 1):
        for closing in DETAILS.findall(line):
            if not closing:
                first, depth = first if depth else number, depth + 1
            elif depth:
                depth -= 1
                if not depth:
                    found[first] = number
    return found
