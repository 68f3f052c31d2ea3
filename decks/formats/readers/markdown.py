"""The reader for Markdown: list items and table rows are cards, and headings are their groups."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from decks.formats.readers import column_names, credit_lines, html, lines, sentences, tables
from decks.formats.rows import (
    MAX_CELLS,
    Cell,
    ColumnRole,
    Location,
    LocationUnit,
    ParsedFile,
    Row,
    make_notice,
    too_many_rows_error,
    too_many_values_error,
)
from decks.pack import MAX_CARDS, gettext_noop

if TYPE_CHECKING:
    from markdown_it.token import Token

LIST_ITEM = re.compile(r"[ \t>]*+(?:[-*+]|\d{1,9}[.)])[ \t]+\S")
MARKDOWN_SYNTAX = re.compile(r"^#{1,6} |^```|^===+$|\]\([^\s(]+\)|\*\*\w|^[ \t]*+[-*+] .*`", re.MULTILINE)
TABLE_RULE = re.compile(r"^(?=.*\|)[ |:]*+-(?:-|:? ?\|)[ |:-]*+$", re.MULTILINE)
FRONT_MATTER = re.compile(r"---\n\w+:.*\n(?:.*\n){0,40}?---\n")
CODE_FENCE = re.compile(r"^```(\w*) *\n(.*)\n```", re.MULTILINE | re.DOTALL)
MULTIPLICATION_SIGN = re.compile(r"(?<=\d)\*(?=\d)")  # `2*3*4` has no emphasis
INLINE_MARKUP = re.compile(r"[*_`\[<&\\~]")
# The parser is slow, and 10,000 of the longest cards are less than this.
MAX_DOCUMENT_LENGTH = 4_000_000
MAX_ITEM_LENGTH = 2_000


def is_markdown(text: str, *, expected: bool) -> bool:
    """Whether to read the text as Markdown.

    `expected` means that the file's extension is Markdown's. If most questions are outside lists, the text is read as
    plain lines.
    """
    sample = text[:30_000]
    if TABLE_RULE.search(sample):
        return True
    rows = [row for row in sample.split("\n") if row.strip()]
    items = sum(bool(LIST_ITEM.match(row)) for row in rows)
    loose = sum(sentences.is_question(row) and not LIST_ITEM.match(row) and row[0] not in "# \t" for row in rows)
    return items > 0 and items >= loose and (expected or bool(MARKDOWN_SYNTAX.search(sample)))


def extract_code_block(text: str) -> tuple[str, str, list[Location]] | None:
    """Extracts a list that was pasted from a chat or a web page in a code block, or returns None.

    The result is the list with its line numbers kept, the file suffix for the block's language, and the locations of
    the few remarks around it.
    """
    if text.count("```") != 2 or not (found := CODE_FENCE.search(text)):
        return None
    before, after = text[: found.start()], text[found.end() :]
    if len(before) + len(after) > 1000:
        return None
    remarks = list(lines.numbered_lines(before + "\n" * found[0].count("\n") + after))
    if any(LIST_ITEM.match(row) for _, row in remarks) or sum(sentences.is_question(row) for _, row in remarks) > 1:
        return None
    inside = "\n" * (before.count("\n") + 1) + found[2]
    return inside, f".{found[1].lower()}", [Location(LocationUnit.LINE, number) for number, _ in remarks]


class Document:
    def __init__(self, text: str) -> None:
        from markdown_it import MarkdownIt

        self.source = ParsedFile(make_notice(gettext_noop("Markdown")))
        # Indented code is disabled, since lists are often indented only for appearance.
        self.blocks = MarkdownIt().enable("table").disable(["code", "inline", "html_block", "lheading"])
        self.inline = MarkdownIt().enable("strikethrough")
        self.references: dict[str, Any] = {}
        self.tokens = self.blocks.parse(text, self.references)
        self.used: set[int] = set()
        self.lines = text.split("\n")

    def plain_text(self, text: str) -> tuple[str, bool]:
        """The text without its markup, and whether any of it lies outside links."""
        if len(text) > MAX_ITEM_LENGTH or not INLINE_MARKUP.search(text):
            return text, not re.fullmatch(r"https?://\S+", text)
        parts, outside, depth = [], "", 0
        tokens = self.inline.parseInline(MULTIPLICATION_SIGN.sub(r"\\*", text), self.references)[0].children or ()
        for token in tokens:
            depth += {"link_open": 1, "link_close": -1}.get(token.type, 0)
            part = self.token_text(token)
            parts.append(part)
            outside += "" if depth else part
        return "".join(parts), all(token.type != "link_open" for token in tokens) or any(map(str.isalnum, outside))

    def token_text(self, token: "Token") -> str:
        if token.type == "html_inline":
            tag = re.match(r"</?(\w*)", token.content)
            name = tag[1].lower() if tag else ""
            # `<your name>` is a blank to fill in.
            return " " * (name in html.BLOCK_TAGS) if name in html.KNOWN_TAGS or not name else token.content
        if token.type == "image":
            self.source.add_notice(gettext_noop("Pictures and sounds were left out."))
            return ""
        return " " if token.type.endswith("break") else token.content

    def read(self) -> None:
        markers: list[str] = []  # of the open items, innermost last; emptied once an item has had its text
        table: list[tables.TableLine] | None = None
        for at, token in enumerate(self.tokens):
            first, last = token.map or (0, 0)
            match token.type:
                case "list_item_open":
                    markers.append(f"{token.info}{token.markup} ")
                case "list_item_close":
                    markers.pop()
                case "table_open":
                    table = []
                    self.used.update(range(first + 1, last + 1))
                case "tr_open" if table is not None:
                    table.append(tables.TableLine(first + 1, []))
                case "table_close" if table is not None:
                    self.add_table(table)
                    table = None
                case "inline" if table is not None:
                    table[-1].cells.append(self.plain_text(token.content)[0])
                case "inline" if self.tokens[at - 1].type == "heading_open" and not markers:
                    level = int(self.tokens[at - 1].tag[1])
                    self.add_label(first, token.content, level=level)
                case "inline":
                    self.add_paragraph(markers, token.content.split("\n"), first)

    def add_table(self, rows: Sequence[tables.TableLine]) -> None:
        table = tables.Table([row for row in rows if row.filled], LocationUnit.LINE)
        tables.add_table(self.source, table, header=bool(rows[0].filled))

    def add_label(self, at: int, markup: str, *, level: int = 0, indent: int = 0, marker: str = "") -> None:
        text, has_own = self.plain_text(markup)
        if text.strip() and not lines.EMPTY_ITEM.fullmatch(text):
            row = Row(Location(LocationUnit.LINE, at + 1), {}, label=text.strip(), indent=indent, marker=marker)
            row.level = level or html.heading_level(markup)
            row.link, row.only_link = credit_lines.first_link(markup), not has_own
            self.source.add(row)
            self.used.add(at + 1)

    def add_paragraph(self, markers: list[str], rows: list[str], first: int) -> None:
        """Adds a list item's first paragraph as a card, and other lines as labels, which may be headings or options."""
        end, indent = 0, 4 * len(markers)
        if markers and (marker := markers[-1]):
            end = next((at for at, row in enumerate(rows) if at and is_separate_line(row.strip())), len(rows))
            markup = re.sub(r"^\[[ xX]\]\s+", "", "\n".join(rows[:end]))
            words, has_own = self.plain_text(markup)
            if has_own and words.strip():
                cells: dict[str, Cell] = {self.source.column("A", ColumnRole.STANDARD): words}
                place, link = Location(LocationUnit.LINE, first + 1), credit_lines.first_link(markup)
                self.source.add(Row(place, cells, marker=marker, indent=indent - 4, link=link))
                self.used.update(range(first + 1, first + end + 1))
                markers[-1] = ""
            else:
                self.add_label(first, markup, indent=indent - 4, marker=marker)
        for at, row in enumerate(rows[end:], first + end):
            # Markdown puts a line into the item above it even if it is not indented.
            is_outside = not self.lines[at][:1].isspace() and credit_lines.is_credit(row)
            self.add_label(at, row.strip(), indent=0 if is_outside else indent)


def is_separate_line(row: str) -> bool:
    """Whether a line is separate from the item above it, though Markdown would join them."""
    is_marked = lines.OPTION.match(row) or html.heading_level(row)
    return bool(is_marked) or column_names.is_only_adult_mark(row) or credit_lines.is_credit(row)


def read(text: str) -> ParsedFile:
    found = lines.numbered_lines_within_limit(text)
    if len({row.casefold() for _, row in found if LIST_ITEM.match(row)}) > 1.1 * MAX_CARDS:
        raise too_many_rows_error()
    if (
        len(text) > MAX_DOCUMENT_LENGTH
        or text.count("\n") > 100_000
        or len(INLINE_MARKUP.findall(text)) + text.count("|") > MAX_CELLS / 3
    ):
        raise too_many_values_error()
    if matter := FRONT_MATTER.match(text):
        text = "\n" * matter[0].count("\n") + text[matter.end() :]
    document = Document(text)
    document.read()
    document.source.enclosed = html.enclosed(text)
    if marks := tuple(
        filter(
            column_names.has_adult_mark,
            re.findall(r"(?m)^(?:title: |tags: | *- )(.{1,100})", matter[0] if matter else ""),
        )
    ):
        for row in document.source.rows:
            row.groups = marks
    document.source.left_out += [
        Location(LocationUnit.LINE, number) for number, _ in found if number not in document.used
    ]
    return document.source
