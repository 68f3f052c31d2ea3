"""The one reader, for the page, the API and the commands. A file's content counts for more than its name."""

import re
from itertools import islice
from pathlib import PurePosixPath

from decks.formats import checks, outline, packs
from decks.formats.cards import COLOURS, assemble
from decks.formats.readers import (
    comments,
    decoding,
    delimited,
    flashcards,
    lines,
    markdown,
    quizlet,
    records,
    spreadsheets,
    trees,
)
from decks.formats.results import Adjustments, Reading
from decks.formats.source import MAX_BYTES, MAX_ROWS, Place, Source, Unit, note, short, too_big
from decks.pack import MAX_TITLE, Kind, PackError, gettext_noop

AS_FOUND = Adjustments()
SEPARATORS = {"commas": ",", "semicolons": ";", "tabs": "\t", "bars": "|"}
LAYOUTS = ("lines", "markdown", *SEPARATORS, "anki", "json", "yaml")
OTHER_DOCUMENTS = re.compile(r"%PDF-|\{\\rtf|\s*<(\?xml|!doctype|html)", re.IGNORECASE)


def read(data: bytes, *, name: str = "", kind: Kind | None = None, adjustments: Adjustments = AS_FOUND) -> Reading:
    """The cards in a file. Raises `PackError` if none of it can be read; bad rows are in the result."""
    if len(data) > MAX_BYTES:
        raise too_big()
    path = PurePosixPath(name.replace("\\", "/"))
    if spreadsheets.is_workbook(data):
        source = spreadsheets.read(data, adjustments.header)
    else:
        text, notes = decoding.decode(data, adjustments.encoding)
        text = COLOURS.sub("", text)
        block = markdown.sole_block(text) if adjustments.layout != "markdown" else None
        text, suffix, around = block or (text, path.suffix.lower(), [])
        source = read_text(text, suffix, adjustments)
        source.left_out += around
        source.notes[:0] = notes
    if not source.is_ours:
        flashcards.remove_marks(source)
    if not source.is_pack:
        outline.arrange(source)
    if not source.rows and not source.is_pack:
        raise PackError(gettext_noop("There are no questions in this file."), field="file")
    title = short(re.sub(r"[-_]+", " ", path.stem), MAX_TITLE) or "Untitled"
    return assemble(source, title=title[0].upper()[0] + title[1:], kind=kind, adjustments=adjustments)


def read_pack(value: object) -> Reading:
    """A pack that is already parsed. Unlike a file, it must give its title and kind."""
    source = packs.source_of(value)
    if "kind" not in source.details:
        raise PackError(gettext_noop("A pack needs a kind: personal or number."), field="kind")
    return assemble(source, title="", kind=None, adjustments=AS_FOUND)


def read_text(text: str, suffix: str, adjustments: Adjustments) -> Source:
    header = adjustments.header
    match adjustments.layout:
        case "":
            return work_out(text, suffix, header)
        case "lines":
            return lines.read(text, header=header)
        case "markdown":
            return markdown.read(text)
        case "anki":
            return flashcards.read_anki(text)
        case "json":
            return read_json(text)
        case "yaml":
            return read_yaml(text)
        case layout:
            return delimited.read(text, SEPARATORS[layout], header)


def work_out(text: str, suffix: str, header: bool | None) -> Source:
    if OTHER_DOCUMENTS.match(text[:1000]):
        message = gettext_noop("A PDF, a web page or a formatted document cannot be read. Paste its questions instead.")
        raise PackError(message, field="file")
    if flashcards.is_anki(text):
        return flashcards.read_anki(text)
    if trees.is_json(text) or (suffix in (".jsonl", ".ndjson") and text.startswith('"')):
        return read_json(text)
    checks.check_text(text)
    is_markdown = suffix in (".md", ".markdown")
    if suffix in (".yaml", ".yml") or (trees.is_yaml(text) and not is_markdown):
        try:
            if (source := read_yaml(text, only_lists=True)).rows or source.is_pack:
                return source
        except trees.Malformed:
            # A hand-written list is often not quite YAML, and reads well as lines.
            if trees.has_structure(text):
                raise
    if suffix == ".json" and text.lstrip().startswith(("[", "{")):
        return read_json(text)
    if markdown.is_markdown(text, expected=is_markdown) and (source := markdown.read(text)).columns:
        return source
    text = quizlet.rows(text)
    is_table = suffix in (".csv", ".tsv")
    if separator := delimited.find_separator(text, expected=is_table):
        return delimited.read(text, separator, header)
    return quizlet.read(text, header) or lines.read(text, header=header, is_table=is_table)


def read_json(text: str) -> Source:
    source = records.read(trees.parse_json(text), note(gettext_noop("JSON")), entities=True)
    comments.add_groups(source, text)
    return source


def read_yaml(text: str, *, only_lists: bool = False) -> Source:
    """To YAML, prose is one long string and sentences with colons are a mapping. `only_lists` takes neither."""
    value = trees.parse_yaml(text)
    flat = not isinstance(value, list | dict) or (isinstance(value, dict) and trees.is_flat(value))
    source = records.read(None if only_lists and flat else value, note(gettext_noop("YAML")))
    comments.add_groups(source, text)
    if "#" in text and not source.is_pack:
        rows = islice(lines.numbered(text), MAX_ROWS)
        source.left_out += [Place(Unit.LINE, number) for number, row in rows if row.lstrip()[0] == "#"]
    return source
