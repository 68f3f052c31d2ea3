"""Plain lines: a card each, without a list's numbers and bullets."""

import re
from collections.abc import Iterator
from itertools import islice

from decks.formats.readers import columns, names
from decks.formats.source import MAX_ROWS, Place, Role, Row, Source, Unit, note, too_long
from decks.pack import gettext_noop

BULLET = r"[-*+–—>]\s+|[•◦▪▫●○■□‣⁃·・➤►→☐✓\uf0b7\uf0a7①-⑳]\s*"
NUMBER = r"\d{1,3}(?:\.?\)|\.-?)(?:\s+|(?=[^\d.]))|[(（]\d{1,3}[)）]\s*|\d{1,3}[．）](?!\d)\s*"
MARKER = re.compile(rf"(?:{BULLET}|{NUMBER})(?:\[[ xX]\]\s+)?(?=\S)")
# These also start ordinary sentences, so they count only where most lines have a marker.
WEAK_MARKER = re.compile(
    r"(?:(?:#|Q|No\.? ?|Question )\d{1,5}[.:)]?\s+(?:[-–] )?|\d{1,5}(?:[.):]|\s[-–—])\s+|\d{1,5}、|\(?[A-Za-z][.)]\s+"
    r"|Q:\s*|\[[ xX]?\]\s+|[-*](?=[^\W\d])(?!.*\*))(?=\S)"
)
COUNT = re.compile(r"(\d{1,5})\s+(?=[^\sa-z])")
EMPTY_ITEM = re.compile(r"[-=_*~#•\s]+|\d{1,3}[.)]")
HEADING = re.compile(r"#{1,6}\s+|//\s")
QUOTED = re.compile(r'^"((?:[^"]++|"")*+)"[ \t]*$', re.MULTILINE)


def numbered(text: str) -> Iterator[tuple[int, str]]:
    """The lines that hold anything."""
    number, at = 1, 0
    for found in re.finditer(r"\S.*", text):
        number += text.count("\n", at, found.start())
        start = text.rfind("\n", at, found.start()) + 1
        at = found.end()
        yield number, text[start:at]


def listed(text: str) -> list[tuple[int, str]]:
    if len(found := list(islice(numbered(text), MAX_ROWS + 1))) > MAX_ROWS:
        raise too_long()
    return found


def without_marker(text: str) -> str:
    return text[found.end() :] if (found := MARKER.match(text)) else text


def marker_lengths(texts: list[str]) -> list[int]:
    strong = [MARKER.match(text) for text in texts]
    either = [found or WEAK_MARKER.match(text[:400]) for found, text in zip(strong, texts, strict=True)]
    counts = [COUNT.match(text) for text in texts]
    if len(texts) > 1 and not any(either) and all(found and int(found[1]) == at for at, found in enumerate(counts, 1)):
        chosen = counts
    else:
        chosen = either if sum(map(bool, either)) * 2 > max(len(texts), 2) else strong
    return [found.end() if found else 0 for found in chosen]


def unquoted(source: Source, text: str, *, is_table: bool) -> str:
    """A spreadsheet saves its one column as lines, with quotes around those that hold a comma or a line end."""
    if not is_table and not re.search(r'^"[^"\n]*+""|^"[^"\n,]*+,[^"\n]*+"$', text, re.MULTILINE):
        rows = [row for _, row in islice(numbered(text), 50)]
        if len(rows) < 2 or not all(row.startswith('"') for row in rows):
            return text
    if text.count('\n"') > MAX_ROWS:
        raise too_long()

    def inside(found: re.Match[str]) -> str:
        if not is_table:
            source.tell(gettext_noop("Quotes around whole lines were removed."))
        return found[1].replace('""', '"').replace("\n", " ")

    return QUOTED.sub(inside, text)


def read(text: str, *, header: bool | None = None, is_table: bool = False) -> Source:
    source = Source(note(gettext_noop("a question on each line")))
    key = source.column("A", Role.STANDARD)
    found = listed(unquoted(source, text, is_table=is_table))
    texts = [row.strip() for _, row in found]
    lengths = marker_lengths(texts)
    is_list = sum(map(bool, lengths)) * 2 >= max(len(texts), 3)
    start = header_end(texts) if header is None else int(header)
    group, previous = "", -1
    for at, (number, row) in enumerate(found):
        place, words = Place(Unit.LINE, number), texts[at][lengths[at] :]
        follows, previous = number == previous + 1, number
        unmarked = is_list and not lengths[at]
        introduces = lengths[at + 1 : at + 2] not in ([], [0]) and (not follows or words.endswith((":", "：")))
        if at < start or EMPTY_ITEM.fullmatch(texts[at]):
            source.left_out.append(place)
        elif unmarked and follows and source.rows and continues(str(source.rows[-1].cells[key]), row):
            source.rows[-1].cells[key] = f"{source.rows[-1].cells[key]} {words}"
        elif HEADING.match(words) or (unmarked and introduces and not columns.asks(words)):
            group = words[:100].strip("#/:： ")
            source.left_out.append(place)
        else:
            columns.add_in_group(source, Row(place, {key: words}, group))
    return source


def header_end(texts: list[str]) -> int:
    """How many lines a header such as `Questions` takes, with any title above it."""
    end = 0
    for at, text in enumerate(texts[:4]):
        if columns.asks(text) or MARKER.match(text):
            break
        if names.role_of(text) == Role.STANDARD and not HEADING.match(text):
            end = at + 1
        elif at == 0 and names.is_known(text) and columns.share(columns.asks, texts[1:50]) > 0.7:
            end = 1
    return end


def continues(item: str, row: str) -> bool:
    """Whether a line without a marker is the rest of the item above it."""
    return (row[0].isspace() or row[0].islower()) and not columns.ends(item) and len(item) < 1000
