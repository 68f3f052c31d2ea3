"""Reading a list that is pasted into the editor. Its headings and credits are found as in an imported file.

There is no preview, so every other line stays a card.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from decks.cards import cells
from decks.formats import adult_marks, labels, outline
from decks.formats.readers import column_names, credit_lines, lines
from decks.formats.rows import ParsedFile, Row, truncate
from decks.pack import MAX_SOURCE, MAX_TAG, MAX_TAGS, Card, Kind, new_id, tidy

# What starts "# of pets that you have had?", and a quote, after which the reader may join lines.
MISLEADING_START = re.compile(r'^(?:# (?=[a-z].*\?)|")')


@dataclass(frozen=True, slots=True)
class PastedLine:
    text: str  # as typed
    tags: tuple[str, ...] = ()
    source: str = ""
    adult: bool = False

    def to_card(self, kind: Kind) -> Card:
        typed = cells.parse_line(self.text)
        question, credit = credit_lines.split_off(typed["standard"])
        if not credit or column_names.has_adult_mark(credit):
            question, credit = typed["standard"], self.source
        card = cells.to_card(typed | {"standard": question}, kind, new_id())
        return replace(card, adult=self.adult, tags=self.tags, source=truncate(tidy(credit), MAX_SOURCE))


def split_lines(text: str) -> list[str]:
    """The text's lines, with each run of blank ones as a single empty line."""
    runs = groupby(text.splitlines(), key=lambda line: bool(line.strip()))
    return [line for has_text, run in runs for line in (run if has_text else [""])]


def card_lines(typed: Sequence[str]) -> Iterator[PastedLine]:
    """Yields the lines that are neither blank, headings nor credits. Columns from a spreadsheet have no headings."""
    has_columns = any("\t" in line.strip() for line in typed)
    text = "" if has_columns else "\n".join(MISLEADING_START.sub("", line) for line in typed)
    parsed = lines.read(text, header=False)
    outline.apply_structure(parsed)
    rows = {row.place.number: row for row in parsed.rows}
    skipped = {place.number for place in (*parsed.headings, *parsed.credits)}
    # A heading over the whole list is its title only if there are others.
    titles = labels.common_groups(parsed.rows) if len({row.groups for row in parsed.rows}) > 1 else set()
    above = PastedLine("")
    for number, line in enumerate(typed, 1):
        if number in rows:
            above = labelled(line, parsed, rows[number], titles)
            yield above
        elif number not in skipped and line.strip():
            yield replace(above, text=line, source="")


def labelled(line: str, parsed: ParsedFile, row: Row, titles: set[str]) -> PastedLine:
    names = (labels.tag_as_meant(labels.tag_from_group(name)) for name in row.groups if name not in titles)
    tags = dict.fromkeys(name if len(name) <= MAX_TAG else labels.shortened(name, MAX_TAG) for name in names if name)
    roles = {key: column.role for key, column in parsed.columns.items()}
    return PastedLine(line, tuple(tags)[:MAX_TAGS], row.source, any(adult_marks.adult_names(parsed, row, roles, ())))
