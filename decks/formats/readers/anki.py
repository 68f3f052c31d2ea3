"""The reader for Anki's text export."""

import re

from decks.formats.readers import column_names, column_roles, delimited, html, label_names
from decks.formats.rows import (
    MAX_CELLS,
    Cell,
    ColumnRole,
    Location,
    LocationUnit,
    ParsedFile,
    Row,
    make_notice,
    too_many_values_error,
)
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


def read(text: str) -> ParsedFile:
    source = ParsedFile(make_notice(gettext_noop("an export from Anki")))
    settings: dict[str, str] = {}
    at, padding = settings_start(text), ""
    count = text.count("\n", 0, at)
    comments = [(number, row) for number, row in enumerate(text[:at].split("\n"), 1) if "#" in row]
    source.rows += [
        Row(Location(LocationUnit.ROW, number), {}, label=row.strip(PADDING + '"')) for number, row in comments
    ]
    while count < 40 and (found := SETTING.match(text, at)):
        value = found[3].replace('"', "") if found[1] else found[3]
        settings[found[2].lower()], at, count = value.rstrip(PADDING + " ") or value[:1], found.end(), count + 1
        padding = padding or value[len(settings[found[2].lower()]) :].strip(" ")[:1]
    separator = choose_separator(settings.get("separator", ""), padding, text[at:])
    if text.count("<") + text.count("&") > MAX_CELLS:
        raise too_many_values_error()
    lines = list(delimited.split_rows(text[at:], separator, first=count + 1))
    width = max((len(line.cells) for line in lines), default=0)
    headings, roles = field_names_and_roles(settings, separator, width)
    is_html = settings.get("html", "").strip().lower() == "true"
    groups = (*settings.get("deck", "").split("::"), *settings.get("tags", "").split())
    tags = tuple(label_names.tags_in("tags", groups))
    for line in lines:
        row = Row(Location(LocationUnit.ROW, line.number), {}, groups, line.problem, tags=tags)
        for position, written in line.filled.items():
            words, has_media = html.strip_tags(written) if is_html else (written, False)
            if has_media:
                source.add_notice(gettext_noop("Pictures and sounds were left out."))
            if words := words.strip():
                cell: Cell = tuple(words[:2000].split()) if headings[position] == "tags" else words
                row.cells[source.column(headings[position], roles[position])] = cell
                row.groups += tuple(words[:100].split("::")) if headings[position] == "deck" else ()
        source.add(row)
    return source


def choose_separator(declared: str, padding: str, body: str) -> str:
    """The separator that the settings name, unless a spreadsheet has since saved the file with its own."""
    separator = SEPARATORS.get(declared.strip().lower(), declared if len(declared) == 1 else "")
    if separator and (separator in body or not padding):
        return separator
    return padding or delimited.find_separator(body) or "\t"


def remove_marks(source: ParsedFile) -> None:
    """Removes Anki's sound and cloze marks from any reader's rows, since its older exports cannot be recognised."""
    for row in source.rows:
        for key, cell in list(row.cells.items()):
            if not isinstance(cell, str) or len(cell) > html.MAX_TEXT_LENGTH or not ("[" in cell or "{{" in cell):
                continue
            if SOUND.search(cell):
                source.add_notice(gettext_noop("Pictures and sounds were left out."))
            if CLOZE.search(cell):
                source.add_notice(gettext_noop("Anki’s cloze marks were removed, and the words in them kept."))
            # Twice, for a cloze inside another.
            if (words := CLOZE.sub(r"\1", CLOZE.sub(r"\1", SOUND.sub("", cell)))).strip():
                row.cells[key] = words
            else:
                del row.cells[key]


def field_names_and_roles(settings: dict[str, str], separator: str, width: int) -> tuple[list[str], list[ColumnRole]]:
    """Each column's name and role. A note's first two fields are its sides, unless their names say otherwise."""
    given = dict(enumerate(settings.get("columns", "").split(separator)[:width]))
    special = {settings.get(f"{name} column", "").strip(): name for name in ("notetype", "deck", "tags", "guid")}
    headings = [
        special.get(str(at + 1)) or given.get(at, "").strip() or column_roles.column_letter(at) for at in range(width)
    ]
    roles = [column_names.role_of(given.get(at, "")) for at in range(width)]
    own = [at for at in range(width) if str(at + 1) not in special]
    for at, side in zip(own, (ColumnRole.STANDARD, ColumnRole.EXTENDED), strict=False):
        if side not in roles and roles[at] == ColumnRole.IGNORED and not column_names.is_known(given.get(at, "")):
            roles[at] = side
    return headings, roles
