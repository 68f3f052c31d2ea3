"""Anki's text export."""

import re

from decks.formats.readers import columns, delimited, markup, names
from decks.formats.source import MAX_CELLS, Cell, Place, Role, Row, Source, Unit, note, too_much
from decks.pack import gettext_noop

SETTING = re.compile(
    r"#(separator|html|tags|columns|notetype|deck|if matches|(?:notetype|deck|tags|guid) column):(.*)(?:\n|\Z)", re.I
)
SEPARATORS = {"tab": "\t", "comma": ",", "semicolon": ";", "space": " ", "pipe": "|", "colon": ":"}
SOUND = re.compile(r"\[sound:[^\]\[]*\]")


def is_anki(text: str) -> bool:
    return bool(SETTING.match(text))


def read_anki(text: str) -> Source:
    source = Source(note(gettext_noop("an export from Anki")))
    settings: dict[str, str] = {}
    at = count = 0
    while count < 20 and (found := SETTING.match(text, at)):
        settings[found[1].lower()], at, count = found[2], found.end(), count + 1
    told = settings.get("separator", "")
    separator = SEPARATORS.get(told.strip().lower(), told[:1].strip('"')) or delimited.find_separator(text[at:]) or "\t"
    if text.count("<") + text.count("&") > MAX_CELLS:
        raise too_much()
    lines = list(delimited.split(text[at:], separator, first=count + 1))
    width = max((len(line.cells) for line in lines), default=0)
    headings, roles = fields(settings, separator, width)
    is_html = settings.get("html", "").strip().lower() == "true"
    for line in lines:
        row = Row(Place(Unit.ROW, line.number), {})
        for position, written in line.filled.items():
            words, has_media = markup.without_tags(written) if is_html else (written, False)
            if has_media or SOUND.search(words):
                source.tell(gettext_noop("Pictures and sounds were left out."))
            if words := SOUND.sub("", words).strip():
                cell: Cell = tuple(words[:2000].split()) if headings[position] == "tags" else words
                row.cells[source.column(headings[position], roles[position])] = cell
                row.group = words[:100] if headings[position] == "deck" else row.group
        columns.add_in_group(source, row)
    return source


def fields(settings: dict[str, str], separator: str, width: int) -> tuple[list[str], list[Role]]:
    """The first two of a note's own fields are its sides, unless their names say otherwise."""
    given = dict(enumerate(settings.get("columns", "").split(separator)[:width]))
    special = {settings.get(f"{name} column", "").strip(): name for name in ("notetype", "deck", "tags", "guid")}
    headings = [special.get(str(at + 1)) or given.get(at, "").strip() or columns.letter(at) for at in range(width)]
    roles = [names.role_of(given.get(at, "")) for at in range(width)]
    own = [at for at in range(width) if str(at + 1) not in special]
    for at, side in zip(own, (Role.STANDARD, Role.EXTENDED), strict=False):
        if side not in roles and roles[at] == Role.IGNORED and not names.is_known(given.get(at, "")):
            roles[at] = side
    return headings, roles
