"""Finding a list's structure in any reader's rows: options become choices, and headings become groups.

Where a line could be read either way, it stays a card, and the cards after an adult heading stay under it.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from decks.formats import credits, labels
from decks.formats.outline_item import OutlineItem
from decks.formats.readers import column_names, lines
from decks.formats.readers.sentences import fraction, has_end_mark, is_question, is_sentence, is_words
from decks.formats.rows import ColumnRole, ParsedFile, Row
from decks.pack import MAX_CHOICES

# Ranks of headings. A lower one contains the higher ones. Markdown's six levels are 100 to 600.
RANK_PER_LEVEL, TITLE_RANK, SECTION_RANK = 100, 900, 1000
OPTION_LETTERS = "abcdefghij"
DECORATED_HEADING = re.compile(r"([=*_~]{2,}|[-–—]+ |-{2,}).*[-–—=*_~]|\[[^\[\]]+\]|【.+】")
ANSWER_PREFIX = re.compile(
    r"(?:(?:correct |right )?answer|ans|correct|solution|explanation|réponse|antwort|respuesta|答え|正解) ?[:：]", re.I
)
WARNING_WORDS = re.compile(
    r"\b(warning|caution|note|these|following|below|ahead|from here|this (list|section|part))\b", re.I
)


def apply_structure(source: ParsedFile, *, read_credits: bool = True) -> None:
    """Leaves only the rows that may be cards in the source, each with its groups, choices and credit."""
    rows = []
    for _, run in groupby(source.rows, key=lambda row: (row.place.part, row.groups)):
        every = [item_from_row(source, row) for row in run]
        for before, item in pairwise(every):
            item.after_gap = item.row.place.number > before.row.place.number + 1
        items = collect_options(source, credits.set_aside(source, every) if read_credits else every)
        find_parents(items)
        find_headings(items)
        rows += grouped_rows(source, items)
        if read_credits:
            kept = set(items)
            credits.give_to_cards([item for item in every if item.credit or item in kept])
            used = {"", *(item.row.source for item in items)}
            source.left_out += [item.row.place for item in every if item.credit not in used]
            source.credits += [item.row.place for item in every if item.credit and item.credit in used]
    source.rows = rows
    titles = labels.common_groups(rows)
    source.left_out = [place for place in source.left_out if not labels_cards(source.headings.get(place, ""), titles)]


def labels_cards(heading: str, titles: set[str]) -> bool:
    """Whether a heading becomes a tag or makes cards black, and so is not left out."""
    return column_names.is_adult_group(heading) or (heading not in titles and bool(labels.tag_from_group(heading)))


def item_from_row(source: ParsedFile, row: Row) -> OutlineItem:
    if not row.cells:
        return OutlineItem(row, row.label, not row.label, True, rank=row.level * RANK_PER_LEVEL)
    cells = [(source.columns[key].role, cell.strip()) for key, cell in row.cells.items() if isinstance(cell, str)]
    # A heading may be repeated over each of several lists.
    is_repeated = len({cell for _, cell in cells}) == 1 and all(role == ColumnRole.STANDARD for role, _ in cells)
    is_alone = len(cells) == len(row.cells) and (len(cells) == 1 or is_repeated) and not row.problem
    if is_alone and is_divider(*cells[0]):
        return OutlineItem(row, cells[0][1], False, True, rank=SECTION_RANK)
    text = next((cell for role, cell in cells if role == ColumnRole.STANDARD), "")
    return OutlineItem(row, text, True, is_alone and bool(text))


def is_divider(role: ColumnRole, text: str) -> bool:
    """Whether a row's only cell, which lies outside the column of questions, names the rows below."""
    if role == ColumnRole.STANDARD or role in column_names.FLAG_NAMES or has_end_mark(text):
        return False
    return column_names.is_adult_group(text) or (
        role == ColumnRole.IGNORED and is_words(text) and not is_sentence(text)
    )


# Options


def collect_options(source: ParsedFile, items: list[OutlineItem]) -> list[OutlineItem]:
    """Moves the options under each question into its row, and leaves out the answer after it."""
    kept: list[OutlineItem] = []
    at = 0
    while at < len(items):
        item, at = items[at], at + 1
        if kept and is_answer(item, kept[-1]):
            source.left_out.append(item.row.place)
            continue
        kept.append(item)
        below = items[at : at + len(OPTION_LETTERS) + 1]
        count, options = lettered_options(item, below) or listed_options(item, below) or (0, [])
        if options:
            at += count
            if not item.row.cells:
                item.row.cells[source.column("A", ColumnRole.STANDARD)] = lines.without_marker(item.text)
            item.row.cells[source.column("a), b), c)", ColumnRole.STANDARD_CHOICES)] = tuple(options)
            item.is_card, item.is_alone, item.rank = True, False, 0
    return kept


def is_answer(item: OutlineItem, above: OutlineItem) -> bool:
    if not (item.is_alone and above.is_card) or is_question(item.text):
        return False
    return item.row.marker.startswith("A:") or bool(ANSWER_PREFIX.match(item.text))


def split_lettered_line(item: OutlineItem) -> list[tuple[str, str]]:
    """The letter and the text of each option on a line."""
    line = item.row.marker + item.text if lines.OPTION.match(item.row.marker) else item.text
    if not item.is_alone or not lines.OPTION.match(line):
        return []
    parts = lines.OPTION.split(line[:1000])
    found = [(letter.lower(), text.strip()) for letter, text in zip(parts[1::2], parts[2::2], strict=True)]
    if "".join(letter for letter, _ in found) in OPTION_LETTERS and len(line) <= 1000:
        return found
    return [(found[0][0], lines.OPTION.sub("", line, count=1))]


def lettered_options(question: OutlineItem, below: Sequence[OutlineItem]) -> tuple[int, list[str]] | None:
    """How many of the items below are options a, b, c of this question, and their texts."""
    options: list[str] = []
    count = 0
    for item in below:
        found = split_lettered_line(item)
        if not found or not OPTION_LETTERS[len(options) :].startswith(found[0][0]):
            break
        options += [text for _, text in found]
        count += 1
    if len(options) < 2 or not question.text or fraction(is_question, options) > 0.5:
        return None
    if is_question(question.text):
        return count, options
    # Otherwise it may be a heading over a lettered list of cards.
    is_label = not question.row.cells or (len(question.text.split()) < 3 and not question.row.marker)
    if (
        column_names.is_adult_group(question.text)
        or fraction(has_end_mark, options) > 0.5
        or len(options) > MAX_CHOICES
    ):
        return None
    return None if is_label and fraction(is_sentence, options) else (count, options)


def listed_options(question: OutlineItem, below: Sequence[OutlineItem]) -> tuple[int, list[str]] | None:
    """How many of the bulleted or numbered items below are this question's options, and their texts."""
    if (
        not below
        or not is_question(question.text)
        or not below[0].is_alone
        or (question.rank and column_names.has_adult_mark(question.text))
    ):
        return None
    is_indented = below[0].row.indent >= question.row.indent + 2
    if not is_indented and (not below[0].row.marker or below[0].bullet == question.bullet):
        return None
    options = []
    for item in below:
        if item.bullet != below[0].bullet or not (item.is_alone and item.is_card) or ANSWER_PREFIX.match(item.text):
            break
        options.append(item.text)
    if not 2 <= len(options) <= MAX_CHOICES or any(map(has_end_mark, options)):
        return None
    return (len(options), options) if is_indented or fraction(is_sentence, options) < 0.5 else None


# Headings


def find_parents(items: Sequence[OutlineItem]) -> None:
    """Marks the items that have others indented under them. One that only names its children is not a card."""
    for at, item in enumerate(items):
        under = [other.is_card and other.row.indent >= item.row.indent + 2 for other in items[at + 1 : at + 3]]
        if item.rank or under[:1] != [True]:
            continue
        has_colon = ":" in item.text or "：" in item.text
        is_name = not has_end_mark(item.text) and (has_colon or under == [True, True] or not is_sentence(item.text))
        if item.is_alone and (is_name or not item.is_card):
            item.is_card, item.is_parent = False, True
            if is_name and not item.row.marker and not item.row.indent:
                item.is_parent, item.rank = False, SECTION_RANK
        else:
            item.is_parent = column_names.has_adult_label(item.text) or column_names.has_adult_mark(item.text)


def find_headings(items: Sequence[OutlineItem]) -> None:
    """Finds the headings that have no markup, and ranks them."""
    if len(items) < 2:
        return
    list_style = ListStyle.of(items)
    candidates = [
        (item, following)
        for item, following in pairwise(items)
        if item.is_alone and not (item.rank or item.is_parent or is_question(item.text) or is_link(item.row))
    ]
    for item, following in candidates:
        if list_style.is_heading(item, following, is_first=item is items[0]):
            item.rank, item.is_card = SECTION_RANK, False
    has_adult = any(item.rank and column_names.is_adult_group(item.name) for item in items)
    has_sections = any(item.rank == SECTION_RANK for item in items)
    for item, following in candidates:
        if has_adult:
            is_heading = column_names.is_family_group(item.name) and not has_end_mark(item.text)
        else:
            is_heading = bool(WARNING_WORDS.search(item.text[:300])) and column_names.has_adult_mark(item.text)
            is_heading &= not item.row.marker
        is_title = item is items[0] and has_sections and list_style.is_label_over_sentences(item, following)
        if not item.rank and (is_heading or is_title):
            item.rank, item.is_card = SECTION_RANK, False
        elif list_style.is_list and item.is_card and not item.row.marker and item.after_gap and following.row.marker:
            item.is_card = False  # prose between two lists
    rank_headings(items)


def is_link(row: Row) -> bool:
    """Whether this is an item with no words of its own, as in a table of contents."""
    return bool(row.label and row.marker)


@dataclass(frozen=True, slots=True)
class ListStyle:
    """How most of a list's items are written. Headings are found by differing from it."""

    is_list: bool  # with bullets or numbers
    is_punctuated: bool
    is_double_spaced: bool

    @classmethod
    def of(cls, items: Sequence[OutlineItem]) -> "ListStyle":
        cards = [item for item in items if item.is_card]
        return cls(
            is_list=sum(bool(item.row.marker) for item in cards) * 2 >= max(len(cards), 3),
            is_punctuated=fraction(has_end_mark, [item.text for item in cards if is_sentence(item.text)]) > 0.7,
            is_double_spaced=sum(item.after_gap for item in items) * 3 > len(items) * 2,
        )

    def is_heading(self, item: OutlineItem, following: OutlineItem, *, is_first: bool) -> bool:
        text, words = item.text, len(item.name.split())
        stands_apart = (item.after_gap or (is_first and following.after_gap)) and not self.is_double_spaced
        has_colon = text.endswith((":", "："))
        if column_names.is_only_adult_mark(item.name):
            return True
        # Headings may be numbered where the cards are not.
        if (item.row.marker and (self.is_list or following.row.marker)) or len(text) > 200:
            return False
        if (
            stands_apart
            and column_names.has_adult_mark(text)
            and not (has_end_mark(text) and column_names.has_adult_label(text))
        ):
            return True
        if has_end_mark(text):
            return False
        if not item.is_card or (
            DECORATED_HEADING.fullmatch(text) and not DECORATED_HEADING.fullmatch(following.text[:200])
        ):
            return words <= 8 or column_names.has_adult_mark(text)
        if self.is_list and following.row.marker and (is_first or item.after_gap or has_colon):
            return True
        if column_names.is_adult_group(item.name) and not column_names.colour_of([item.name]):
            is_labelled = column_names.has_adult_label(text)
            if words <= 3:
                return has_colon or stands_apart or self.is_punctuated or not is_labelled
            is_last = column_names.has_adult_mark(text.split()[-1]) and not is_labelled
            return has_colon or stands_apart or (self.is_punctuated and (is_first or is_last))
        if has_colon and words <= 3 and not following.text.endswith((":", "：")):
            return stands_apart
        return stands_apart and (
            column_names.is_about_project(item.name) or self.is_label_over_sentences(item, following)
        )

    def is_label_over_sentences(self, item: OutlineItem, following: OutlineItem) -> bool:
        is_label = not (item.row.marker and following.row.marker) and not is_sentence(item.name) and is_words(item.name)
        return is_label and self.is_punctuated and (has_end_mark(following.text) or bool(following.rank))


def rank_headings(items: Sequence[OutlineItem]) -> None:
    """Ranks a heading above one that directly follows it, and the list's title above its sections."""
    outline = [item for item in items if item.rank or item.is_card]
    for item, following in reversed(list(pairwise(outline))):
        is_inferred = item.rank and not item.row.level
        if is_inferred and following.rank and (not following.row.level or column_names.is_adult_group(item.name)):
            item.rank = max(following.rank - 1, 1)
    first = items[0]
    if first.rank == SECTION_RANK and items[1].after_gap and not column_names.is_only_adult_mark(first.name):
        first.rank = TITLE_RANK if column_names.is_adult_group(first.name) else SECTION_RANK


def ends_section(new: OutlineItem, old: OutlineItem) -> bool:
    """Whether a heading ends an earlier one's section."""
    if old.row.level or not column_names.is_adult_group(old.name):
        return new.rank <= old.rank
    if new.rank == old.rank:
        is_alike = new.style == old.style and (new.name.isupper() or not old.is_in_capitals)
        return is_alike or column_names.is_family_group(new.name) or column_names.is_adult_group(new.name)
    return new.rank < old.rank or column_names.has_safe_mark(new.name)


def grouped_rows(source: ParsedFile, items: Sequence[OutlineItem]) -> list[Row]:
    """The cards' rows, each with the headings and parents above it added to its groups."""
    rows: list[Row] = []
    headings: list[OutlineItem] = []
    parents: list[OutlineItem] = []
    starts = sorted(source.enclosed, reverse=True)
    outside: list[OutlineItem] = []  # the headings above the `<details>` that ends on line `end`
    end, rows_before = 0, 0
    for item in items:
        line = item.row.place.number
        if 0 < end < line:
            # A `<details>` without cards may be a warning about the cards below, so its headings stay in force.
            headings, end = outside if len(rows) > rows_before else headings, 0
        while starts and starts[-1] <= line:
            if (last := source.enclosed[starts.pop()]) >= line:
                outside, end, rows_before = headings, last, len(rows)
        if item.rank:
            headings = [*(old for old in headings[-20:] if not ends_section(item, old)), item]
        parents = [parent for parent in parents[:20] if parent.row.indent < item.row.indent]
        if item.is_card:
            # A black card's text must not become a group's name, since not everyone may see it.
            named = (
                above for above in (*headings, *parents) if not above.credit or column_names.has_adult_mark(above.text)
            )
            groups = ("18+" if above.is_card or above.credit else above.name for above in named)
            item.row.groups += tuple(filter(None, groups))
            source.headings |= {above.row.place: above.name for above in (*headings, *parents) if not above.is_card}
            rows.append(item.row)
        else:
            source.left_out.append(item.row.place)
        if item.is_parent:
            parents.append(item)
    return rows
