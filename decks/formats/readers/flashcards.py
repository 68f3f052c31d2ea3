"""Anki's text export."""

import re

from decks.formats.readers import columns, delimited, markup, names
from decks.formats.source import MAX_CELLS, Cell, Place, Role, Row, Source, Unit, note, too_much
from decks.pack import gettext_noop

# A spreadsheet that saves the file pads each setting to the width of the rows, and may put it in quotes.
SETTING = re.compile(
    r'(")?#(separator|html|tags|columns|notetype|deck|if matches|(?:notetype|deck|tags|guid) column):(.*)(?:\n|\Z)',
    re.I,
)
PREAMBLE = re.compile(r'(?:[,;\t ]*+\n|"?# .*\n|sep=.\n){0,20}')  # blank lines and comments above the settings
PADDING = ",;\t"
SEPARATORS = {"tab": "\t", "comma": ",", "semicolon": ";", "space": " ", "pipe": "|", "colon": ":"}
SOUND = re.compile(r"\[sound:[^\]\[]*\]|\[/?anki:[^\]\[]*\]")
CLOZE = re.compile(r"\{\{c\d+::((?:(?!::)[^{}])*+)(?:::[^{}]*+)?\}\}")


def is_anki(text: str) -> bool:
    return bool(SETTING.match(text, settings_start(text)))


def settings_start(text: str) -> int:
    return found.end() if (found := PREAMBLE.match(text)) else 0


def read_anki(text: str) -> Source:
    source = Source(note(gettext_noop("an export from Anki")))
    settings: dict[str, str] = {}
    at, padding = settings_start(text), ""
    count = text.count("\n", 0, at)
    comments = [(number, row) for number, row in enumerate(text[:at].split("\n"), 1) if "#" in row]
    source.rows += [Row(Place(Unit.ROW, number), {}, label=row.strip(PADDING + '"')) for number, row in comments]
    while count < 40 and (found := SETTING.match(text, at)):
        value = found[3].replace('"', "") if found[1] else found[3]
        settings[found[2].lower()], at, count = value.rstrip(PADDING + " ") or value[:1], found.end(), count + 1
        padding = padding or value[len(settings[found[2].lower()]) :].strip(" ")[:1]
    separator = separator_of(settings.get("separator", ""), padding, text[at:])
    if text.count("<") + text.count("&") > MAX_CELLS:
        raise too_much()
    lines = list(delimited.split(text[at:], separator, first=count + 1))
    width = max((len(line.cells) for line in lines), default=0)
    headings, roles = fields(settings, separator, width)
    is_html = settings.get("html", "").strip().lower() == "true"
    groups = (*settings.get("deck", "").split("::"), *settings.get("tags", "").split())
    for line in lines:
        row = Row(Place(Unit.ROW, line.number), {}, groups, line.problem)
        for position, written in line.filled.items():
            words, has_media = markup.without_tags(written) if is_html else (written, False)
            if has_media:
                source.tell(gettext_noop("Pictures and sounds were left out."))
            if words := words.strip():
                cell: Cell = tuple(words[:2000].split()) if headings[position] == "tags" else words
                row.cells[source.column(headings[position], roles[position])] = cell
                row.groups += tuple(words[:100].split("::")) if headings[position] == "deck" else ()
        source.add(row)
    return source


def separator_of(told: str, padding: str, body: str) -> str:
    """The separator that the settings name, unless a spreadsheet has since saved the file with its own."""
    separator = SEPARATORS.get(told.strip().lower(), told if len(told) == 1 else "")
    if separator and (separator in body or not padding):
        return separator
    return padding or delimited.find_separator(body) or "\t"


def remove_marks(source: Source) -> None:
    """Removes Anki's marks from the rows of any reader, since its older exports have no settings to tell them by."""
    for row in source.rows:
        for key, cell in list(row.cells.items()):
            if not isinstance(cell, str) or len(cell) > markup.LONGEST or not ("[" in cell or "{{" in cell):
                continue
            if SOUND.search(cell):
                source.tell(gettext_noop("Pictures and sounds were left out."))
            if CLOZE.search(cell):
                source.tell(gettext_noop("Anki’s cloze marks were removed, and the words in them kept."))
            # Twice, for a cloze inside another.
            if (words := CLOZE.sub(r"\1", CLOZE.sub(r"\1", SOUND.sub("", cell)))).strip():
                row.cells[key] = words
            else:
                del row.cells[key]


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
