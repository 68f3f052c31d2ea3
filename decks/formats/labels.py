"""Giving each row the tags and the source that its file knew: from columns, headings, sheets, keys and credits."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from typing import Any

from decks.formats.card_building import ANSI_COLOURS
from decks.formats.import_result import Label
from decks.formats.readers import column_names, label_names
from decks.formats.readers.sentences import fraction, has_end_mark, is_sentence, is_words
from decks.formats.rows import ColumnRole, ErrorCell, ParsedFile, Row, as_list, truncate
from decks.pack import MAX_SOURCE, MAX_TAG, MAX_TAGS, Card, gettext_noop, tidy, tidy_tag

SAMPLE_ROWS = 300
# What a program or a person writes where there is no name.
PLACEHOLDER = re.compile(
    r"(?:sheet|feuil(?:le)?|tabelle|hoja|シート) ?\d*|default|par défaut|デフォルト"
    r"|#?n/a|nan|null|none|undefined|unknown|uncategori[sz]ed|なし|#[a-z/0]+[!?]|[-–—?.*_ ]*",
    re.IGNORECASE,
)
NUMBERING = re.compile(r"^(?:\d{1,3}(?:\.\d{1,2})*|[IVX]{1,4})[.)．] ")
# A count of the cards, or what tells apart two columns of one name.
SUFFIX = re.compile(r" ?(?:[(（]\d+(?: (?:questions?|cards?))?[)）]|\[[A-Z]{1,2}\])$")
# Emoji and other ornaments at either end.
ORNAMENTS = re.compile(r"^[^\w(\"“«'¿¡$€£]+|[^\w)\"”»'?？!！+%#…\u0300-\u1cff]+$")


def detect_roles(source: ParsedFile) -> dict[str, ColumnRole]:
    """The roles of the columns that hold tags or a source, among those that are no part of a card's sides."""
    found = {}
    for key, column in source.columns.items():
        if column.role != ColumnRole.IGNORED:
            continue
        role = label_names.role_of(column.name)
        values = [text for row in source.rows[:SAMPLE_ROWS] for text in as_list(row.cells.get(key, ()))]
        if role == ColumnRole.SOURCE or label_names.is_tag_list(column.name):
            found[key] = role
        elif (role == ColumnRole.TAGS and fraction(is_prose, values) <= 0.5) or is_unnamed_category(key, values):
            found[key] = ColumnRole.TAGS
    return found


def is_prose(text: str) -> bool:
    return has_end_mark(text) and len(text.split()) > 3


def is_unnamed_category(key: str, values: list[str]) -> bool:
    """Whether a column with only a letter for a name sorts its rows into a few kinds."""
    if not re.fullmatch(r"ignored:[A-Z]", key) or not 2 <= len(set(values)) <= len(values) / 2:
        return False
    return all(is_words(value) and not is_sentence(value) for value in set(values))


def categories_above(source: ParsedFile, rows: Mapping[int, Row], key: str) -> Iterator[tuple[int, str]]:
    """Yields the index and category of each row whose cell in this column is blank, and means "as above".

    Unmerging cells leaves a category like that, written only beside its first row.
    """
    if column_names.normalize(source.columns[key].name) not in column_names.SECTIONS:
        return
    values = [" ".join(as_list(row.cells.get(key, ""))).strip() for row in rows.values()]
    if not any(values[:1]) or any(one and one == other for one, other in pairwise(values)):
        return
    name, part = "", None
    for (index, row), value in zip(rows.items(), values, strict=True):
        if value or row.place.part != part:
            name, part = value, row.place.part
        elif name:
            yield index, name


def common_groups(rows: Collection[Row]) -> set[str]:
    """The groups that every row is in, which are the list's titles and not its categories."""
    counts = Counter(name for row in rows for name in set(row.groups))
    return {name for name, cards in counts.items() if cards == len(rows)}


@lru_cache(maxsize=2048)
def tag_from_group(name: str) -> str:
    """A heading, sheet or key as a tag, or "" if it only says "Questions" or "NSFW", or is a warning."""
    is_warning = column_names.has_adult_mark(name) and (has_end_mark(name) or len(name) > MAX_TAG)
    if is_warning or column_names.is_only_adult_mark(name) or column_names.colour_of([name]):
        return ""
    tag = SUFFIX.sub("", NUMBERING.sub("", ORNAMENTS.sub("", name[:200].replace("_", " "))))
    return "" if column_names.normalize(tag) in column_names.CARD_LIST_NAMES else ORNAMENTS.sub("", tag)


@lru_cache(maxsize=2048)
def tag_as_meant(text: str) -> str:
    """A tag from somebody else's file, without a full stop or full-width letters, or "" for a placeholder."""
    tag = tidy_tag(unicodedata.normalize("NFKC", ANSI_COLOURS.sub("", text)))
    if PLACEHOLDER.fullmatch(tag):
        return ""
    return tag.removesuffix(".").rstrip() if tag.count(".") == 1 else tag


def shortened(text: str, limit: int) -> str:
    """The text's first part, or failing that its first words, within the limit."""
    first = re.split(r"[:：(（]| [-–—|] ", text, maxsplit=1)[0].strip()
    if 5 < len(first) <= limit and "://" not in text[: len(first) + 3]:
        return first
    words = text[:limit].rpartition(" ")[0]
    return (words if len(words) > limit / 2 else text[: limit - 1]).rstrip(" ,;") + "…"


def label_keys(card: Card) -> list[tuple[str, str]]:
    return [*(("tags", tag) for tag in card.tags), *([("source", card.source)] if card.source else [])]


def count(cards: Sequence[Card]) -> tuple[Label, ...]:
    every = Counter(key for card in cards for key in label_keys(card))
    black = Counter(key for card in cards if card.adult for key in label_keys(card))
    return tuple(Label(*key, number, black[key]) for key, number in every.most_common())


def without(card: Card, left_out: Collection[tuple[str, str]]) -> Card:
    if not any(key in left_out for key in label_keys(card)):
        return card
    tags = tuple(tag for tag in card.tags if ("tags", tag) not in left_out)
    return replace(card, tags=tags, source="" if ("source", card.source) in left_out else card.source)


class Labeller:
    """Works out rows' tags and sources. What is past a card's limits is shortened or left out, with a notice."""

    def __init__(self, source: ParsedFile, rows: Mapping[int, Row], roles: Mapping[str, ColumnRole]) -> None:
        self.source, self.roles, self.is_ours = source, roles, source.is_ours
        self.titles = common_groups(rows.values())
        self.above: dict[str, dict[int, str]] = {}
        for key in (key for key, role in roles.items() if role == ColumnRole.TAGS):
            above = dict(categories_above(source, rows, key))
            # Where few are blank, those cards more likely have no category.
            self.above[key] = above if len(above) * 2 >= max(len(rows), 3) else {}
        self.noticed: set[str] = set()

    def labels(self, index: int, row: Row) -> dict[str, Any]:
        """The row's optional fields that are not empty, by name."""
        found = row.optional | {"tags": self.tags(index, row), "source": self.credit(row)}
        return {name: value for name, value in found.items() if value}

    def tags(self, index: int, row: Row) -> tuple[str, ...]:
        texts = [*as_list(row.optional.get("tags", ())), *row.tags]
        for key, above in self.above.items():
            if cell := row.cells.get(key) or above.get(index):
                texts += label_names.tags_in(self.source.columns[key].name, cell, only_bars=self.is_ours)
        texts[:0] = [tag_from_group(name) for name in row.groups if name not in self.titles]
        as_tag = tidy_tag if self.is_ours else tag_as_meant
        tags = [tag for text in texts if (tag := as_tag(text[:1000]))]
        tags = list(dict.fromkeys(tag if len(tag) <= MAX_TAG else self.shortened_tag(tag) for tag in tags))
        if len(tags) > MAX_TAGS:
            self.add_notice(gettext_noop("A card has at most 10 tags, so some cards kept only their first 10."))
        return tuple(tags[:MAX_TAGS])

    def shortened_tag(self, tag: str) -> str:
        self.add_notice(gettext_noop("Tags of over 40 characters were shortened."))
        return shortened(tag, MAX_TAG)

    def credit(self, row: Row) -> str:
        cells = [cell for key, cell in row.cells.items() if self.roles[key] == ColumnRole.SOURCE]
        texts = [text for cell in (row.optional.get("source", ()), *cells) for text in as_list(cell)]
        texts = [text[:1000] for text in texts[:10] if not isinstance(text, ErrorCell)]
        credit = ", ".join(text for text in texts if self.is_ours or not PLACEHOLDER.fullmatch(text)) or row.source
        if len(credit := tidy(ANSI_COLOURS.sub("", credit[:1000]))) <= MAX_SOURCE:
            return credit
        self.add_notice(gettext_noop("Sources of over 150 characters were shortened."))
        return truncate(credit, MAX_SOURCE)

    def add_notice(self, message: str) -> None:
        if message not in self.noticed:
            self.noticed.add(message)
            self.source.add_notice(message)
