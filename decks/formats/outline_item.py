"""A row as a line of a list, while `outline` and `credits` work out what it is."""

import re
from dataclasses import dataclass

from decks.formats.rows import Row

# A rule, brackets or emphasis around a heading, or a colon after it.
DECORATION = "=-–—*_~#/[]【】:： "


@dataclass(slots=True, eq=False)
class OutlineItem:
    """A row, as a line of the list."""

    row: Row
    text: str
    is_card: bool  # until it is found to be a heading, an option or prose
    is_alone: bool  # the row holds nothing but this text
    after_gap: bool = False
    rank: int = 0  # if it is a heading
    is_parent: bool = False  # of the items that are indented under it
    credit: str = ""  # the source that it names, if it is a credit line

    @property
    def name(self) -> str:
        return self.text[:200].strip(DECORATION)[:100]

    @property
    def style(self) -> tuple[str, bool]:
        """The heading's trailing decoration and colon, which headings of the same rank share."""
        return self.text[-1:] if self.text[-1:] in DECORATION else "", self.text.endswith((":", "："))

    @property
    def is_in_capitals(self) -> bool:
        """Whether the name is in capitals, ignoring abbreviations such as NSFW."""
        return re.sub(r"NSFW|FSK|XXX|R ?18", "", self.name).isupper()

    @property
    def bullet(self) -> tuple[int, str]:
        """The item's indent and kind of marker, which the items of one list share."""
        return self.row.indent, re.sub(r"\d+", "1", re.sub(r"\[.\]|[.):\s]", "", self.row.marker))
