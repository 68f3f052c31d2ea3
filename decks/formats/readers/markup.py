"""HTML inside a card's text."""

import html
import html.entities
import re
from html.parser import HTMLParser

ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|[A-Za-z][A-Za-z\d]{1,30});")
BLOCKS = frozenset({"br", "div", "p", "li", "ul", "ol", "tr", "td", "th", "hr", "h1", "h2", "h3", "blockquote"})
UNSPOKEN = frozenset({"script", "style", "rt", "rp"})
MEDIA = frozenset({"img", "audio", "video"})
INLINE = frozenset(
    "a b i u s em strong span font sub sup code kbd mark small big del ins ruby details summary".split()  # noqa: SIM905
)
TAGS = BLOCKS | UNSPOKEN | MEDIA | INLINE
# Any longer text is a bad row with or without its markup.
LONGEST = 20_000


def without_entities(text: str) -> str:
    """Only whole entities: `html.unescape` alone would also make `R&copy` into `R©`."""
    if "&" not in text or len(text) > LONGEST:
        return text
    return ENTITY.sub(lambda found: html.unescape(found[0]) if is_entity(found[0]) else found[0], text)


def is_entity(text: str) -> bool:
    return text[1] == "#" or text[1:] in html.entities.html5


class Words(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self.unspoken = self.has_media = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.unspoken = tag in UNSPOKEN
        self.has_media |= tag in MEDIA
        self.parts.append(" " * (tag in BLOCKS))

    def handle_endtag(self, tag: str) -> None:
        self.unspoken = False
        self.parts.append(" " * (tag in BLOCKS))

    def handle_data(self, data: str) -> None:
        if not self.unspoken:
            self.parts.append(data)


def without_tags(text: str) -> tuple[str, bool]:
    """The words, and whether pictures or sounds went with the markup."""
    if "<" not in text or len(text) > LONGEST:
        return without_entities(text), False
    words = Words()
    # Some versions of the parser fail an assertion on a `<![` that is no marked section.
    words.feed(text.replace("<![", "&lt;!["))
    words.close()
    return "".join(words.parts), words.has_media
