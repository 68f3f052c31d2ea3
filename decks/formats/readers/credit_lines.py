"""Recognising a line that says whom or where cards are from, such as `Source: …`, `From …` or `— name`."""

import re

from decks.formats.readers.sentences import UNSPACED, has_end_mark, is_question
from decks.pack import MAX_SOURCE

CLEAR_LABELS = r"sources?|cr[ée]dits?|attribution|quelle|fuente|出典|引用元|出所"
OTHER_LABELS = r"via|from|by|authors?|references?|auteur|autor|作者|参考"
LEADS = (
    r"(?:(?:these |all )?(?:questions )?(?:are )?(?:adapted|taken|borrowed|copied|sourced|collected) |questions )?from"
    r"|(?:(?:written|compiled|submitted|contributed|inspired|questions) )?by|via|courtesy of|credits? (?:goes |go )?to"
    r"|d['’]après|(?:tiré|extrait|adapté|inspiré)e?s? d[eu]"
)
LABELLED = re.compile(rf"(?:({CLEAR_LABELS})|{OTHER_LABELS}|{LEADS})\s?[:：]\s*(\S.*)", re.IGNORECASE)
PHRASE = re.compile(rf"(?:{LEADS})\s+(\S.*)", re.IGNORECASE)
DASH = re.compile(r"(?:[—–―]{1,2}|--)\s*(?=[^\s—–―-])")
AT_END = re.compile(rf"\s?[(\[（](?:{CLEAR_LABELS}|via)(?:\s?[:：]\s*([^()\[\]]{{1,300}}))?[)\]）]$", re.IGNORECASE)
# A dash after a whole sentence, and what follows it.
SIGNATURE = re.compile(r"(?<=[?？.!。！”»\"])\s*(?:[—―]{1,2}|\s–|\s--)\s*([^—―]{1,150})$")
NAME = re.compile(r"@\w+|[A-ZÀ-Þ][\w.’'-]*(?: (?:(?:de|du|van|von|der|la|le) )*[A-ZÀ-Þ][\w.’'-]*){0,3}")
# These follow a question as a name does, but belong to it.
FOLLOW_UP = re.compile(r"why|how|who|when|where|explain|discuss|describe|go|honestly|yes|no|true|false", re.IGNORECASE)
URL = re.compile(r"https?://(?:[^\s()<>\[\]\"]|\([^\s()]*\))+")
DOMAIN = re.compile(r"\b[a-z0-9-]+\.(?:com|org|net|io|edu|fr|de|jp|co|example)\b", re.IGNORECASE)
# What goes on from "From" in a card: `From one to ten`, `From memory, draw a cat`.
CLAUSE = re.compile(r", [a-z]| to |\b(?:you|your)\b|_{2}")
WRAPPING = "#/*_>()（） "
MAX_LINE_LENGTH = 600


def unwrapped(text: str) -> str:
    """The line without the marks around it. A closing bracket stays if it has an opening one inside."""
    text = text.strip()
    inner = text.lstrip(WRAPPING)
    return inner.rstrip(WRAPPING) if text.startswith(("(", "（")) else inner.rstrip("*_# ")


def labelled(text: str, link: str = "") -> str:
    """The name in a line such as `Source: A book`, or ""."""
    if len(text) > MAX_LINE_LENGTH or not (found := LABELLED.fullmatch(unwrapped(text))):
        return ""
    name = found[2].lstrip("*_ ")
    is_long = len(name.split()) > 4 and not (link or URL.search(name))
    return "" if is_long and (is_question(name) if found[1] else has_end_mark(name)) else name


def phrased(text: str, link: str = "") -> str:
    """The name in a line such as `From The Long Drive`, or "". A card may read so too, as a film's title does."""
    if len(text) > MAX_LINE_LENGTH or not (found := PHRASE.fullmatch(unwrapped(text))):
        return ""
    name = found[1].rstrip(":： ")
    if is_question(name) and not link:
        return ""
    if link or URL.search(name) or DOMAIN.search(name):
        return name
    is_name = re.match(r"(?:(?:the|an?|my|our)(?: \w+)? )?[\"“«『「@A-ZÀ-Þ]", name)
    return name if is_name and not CLAUSE.search(name) else ""


def signed(text: str) -> str:
    """The name in a line such as `— Maya`, or ""."""
    if len(text) > MAX_LINE_LENGTH or not (dash := DASH.match(text)):
        return ""
    name = text[dash.end() :].strip()
    if inner := labelled(name) or phrased(name):
        return inner
    words = len(name.split())
    is_sentence = is_question(name) or words > 10 or (has_end_mark(name) and (words > 3 or UNSPACED.search(name)))
    return "" if is_sentence or (name[0].islower() and words > 3) else name


def is_credit(text: str) -> bool:
    """Whether a line is a credit, and so not the rest of the item above it."""
    text = text.strip()
    return bool(labelled(text) or signed(text) or (text[:1].isupper() and phrased(text, first_link(text))))


def first_link(text: str) -> str:
    return found[0].rstrip(".,;") if "://" in text and (found := URL.search(text[:MAX_LINE_LENGTH])) else ""


def signer(text: str) -> str:
    """The name in what follows a question's dash, or "" if that may be more of the question."""
    is_name = NAME.fullmatch(text) and not FOLLOW_UP.fullmatch(text) and not has_end_mark(text)
    return labelled(text) or phrased(text) or (text if is_name else "")


def split_off(text: str, link: str = "") -> tuple[str, str]:
    """A card's text without a credit at its end, in brackets or after a dash, and that source."""
    if len(text) > MAX_LINE_LENGTH:
        return text, ""
    if (found := SIGNATURE.search(text)) and (name := signer(found[1].strip())):
        return text[: found.start()], as_source(name, link)
    if text.endswith((")", "]", "）")):
        found = AT_END.search(text)
        if found and found.start() and (source := as_source(found[1] or "", link)):
            return text[: found.start()], source
    return text, ""


def as_source(name: str, link: str = "") -> str:
    """A name with its address, if both fit a card's source."""
    name = name.strip()
    if name.endswith(".") and len(name.split()[-1]) > 4:
        name = name[:-1]
    if not name or not link or link in name:
        return name or link
    both = f"{name} ({link})"
    return both if len(both) <= MAX_SOURCE else name
