"""The entry point for reading any file: it detects the format, by content before file name, and runs that reader."""

import re
from itertools import islice
from pathlib import PurePosixPath

from decks.formats import languages, non_cards, outline
from decks.formats.assemble import assemble
from decks.formats.card_building import ANSI_COLOURS
from decks.formats.import_result import Adjustments, ImportResult
from decks.formats.readers import (
    anki,
    comments,
    decoding,
    delimited,
    json_yaml,
    lines,
    markdown,
    pack,
    quizlet,
    records,
    spreadsheets,
)
from decks.formats.rows import (
    MAX_FILE_BYTES,
    MAX_ROWS,
    Location,
    LocationUnit,
    ParsedFile,
    file_too_big_error,
    make_notice,
    truncate,
)
from decks.formats.writers.tables import COLUMNS
from decks.pack import MAX_TITLE, Kind, PackError, gettext_noop

NO_ADJUSTMENTS = Adjustments()
SEPARATORS = {"commas": ",", "semicolons": ";", "tabs": "\t", "bars": "|"}
LAYOUTS = ("lines", "markdown", *SEPARATORS, "anki", "json", "yaml")
OTHER_DOCUMENTS = re.compile(r"%PDF-|\{\\rtf|\s*<(\?xml|!doctype|html)", re.IGNORECASE)


def read(
    data: bytes, *, name: str = "", kind: Kind | None = None, adjustments: Adjustments = NO_ADJUSTMENTS
) -> ImportResult:
    """The cards in a file. Raises `PackError` if none of it can be read; bad rows are in the result."""
    if len(data) > MAX_FILE_BYTES:
        raise file_too_big_error()
    path = PurePosixPath(name.replace("\\", "/"))
    if spreadsheets.is_workbook(data):
        source = spreadsheets.read(data, adjustments.header)
    else:
        text, notes = decoding.decode(data, adjustments.encoding)
        text = ANSI_COLOURS.sub("", text)
        block = markdown.extract_code_block(text) if adjustments.layout != "markdown" else None
        text, suffix, around = block or (text, path.suffix.lower(), [])
        source = read_text(text, suffix, adjustments)
        source.left_out += around
        source.notes[:0] = notes
    if not source.is_ours:
        anki.remove_marks(source)
    if not source.is_pack:
        outline.apply_structure(source, read_credits=adjustments.layout != "lines")
    if not source.rows and not source.is_pack:
        raise PackError(gettext_noop("There are no questions in this file."), field="file")
    title = truncate(re.sub(r"[-_]+", " ", path.stem), MAX_TITLE) or "Untitled"
    title = title[0].upper()[0] + title[1:]
    if adjustments.languages and (files := languages.split(source)):
        return languages.assemble_all(files, title=title, kind=kind, adjustments=adjustments)
    return assemble(source, title=title, kind=kind, adjustments=adjustments)


def read_pack(value: object) -> ImportResult:
    """Reads a pack from parsed JSON. Unlike a file, it must give its title and kind."""
    source = pack.read(value)
    if "kind" not in source.details:
        raise PackError(gettext_noop("A pack needs a kind: personal or number."), field="kind")
    return assemble(source, title="", kind=None, adjustments=NO_ADJUSTMENTS)


def read_text(text: str, suffix: str, adjustments: Adjustments) -> ParsedFile:
    """Runs the reader that `adjustments.layout` names, or detects one."""
    header = adjustments.header
    match adjustments.layout:
        case "":
            return detect_and_read(text, suffix, header)
        case "lines":
            return lines.read(text, header=header)
        case "markdown":
            return markdown.read(text)
        case "anki":
            return anki.read(text)
        case "json":
            return read_json(text)
        case "yaml":
            return read_yaml(text)
        case layout:
            return delimited.read(text, SEPARATORS[layout], header)


def detect_and_read(text: str, suffix: str, header: bool | None) -> ParsedFile:
    """Runs the first reader that recognises the text. Plain lines are the fallback."""
    # Our own table needs no guessing, whatever its cards look like.
    if separator := next((mark for mark in ",\t" if text.startswith(mark.join(COLUMNS))), ""):
        return delimited.read(text, separator, header)
    if OTHER_DOCUMENTS.match(text[:1000]):
        message = gettext_noop("A PDF, a web page or a formatted document cannot be read. Paste its questions instead.")
        raise PackError(message, field="file")
    if anki.is_anki(text):
        return anki.read(text)
    if json_yaml.is_json(text) or (suffix in (".jsonl", ".ndjson") and text.startswith('"')):
        return read_json(text)
    non_cards.check_text(text)
    is_markdown = suffix in (".md", ".markdown")
    if suffix in (".yaml", ".yml") or (json_yaml.is_yaml(text) and not is_markdown):
        try:
            if (source := read_yaml(text, only_lists=True)).rows or source.is_pack:
                return source
        except json_yaml.MalformedYAML:
            # A hand-written list is often not quite YAML, and reads well as lines.
            if json_yaml.has_structure(text):
                raise
    if suffix == ".json" and text.lstrip().startswith(("[", "{")):
        return read_json(text)
    if markdown.is_markdown(text, expected=is_markdown) and (source := markdown.read(text)).columns:
        return source
    text = quizlet.one_card_per_line(text)
    is_table = suffix in (".csv", ".tsv")
    if separator := delimited.find_separator(text, expected=is_table):
        return delimited.read(text, separator, header)
    return quizlet.read(text, header) or lines.read(text, header=header, is_table=is_table)


def read_json(text: str) -> ParsedFile:
    source = records.read(json_yaml.parse_json(text), make_notice(gettext_noop("JSON")), entities=True)
    comments.add_groups(source, text)
    return source


def read_yaml(text: str, *, only_lists: bool = False) -> ParsedFile:
    """Reads YAML.

    With `only_lists`, a lone string or a flat mapping gives no rows, since that is how YAML parses prose and sentences
    with colons.
    """
    value = json_yaml.parse_yaml(text)
    flat = not isinstance(value, list | dict) or (isinstance(value, dict) and json_yaml.is_flat(value))
    source = records.read(None if only_lists and flat else value, make_notice(gettext_noop("YAML")))
    comments.add_groups(source, text)
    if "#" in text and not source.is_pack:
        rows = islice(lines.numbered_lines(text), MAX_ROWS)
        source.left_out += [Location(LocationUnit.LINE, number) for number, row in rows if row.lstrip()[0] == "#"]
    return source
