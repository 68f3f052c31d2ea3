"""Assigning a role to each column, by its name if it has one, and otherwise by its content."""

import re
from collections.abc import Mapping, Sequence

from decks.formats import cell_values
from decks.formats.readers import column_names, sentences
from decks.formats.rows import Cell, ColumnRole, ParsedFile, join_quoted, truncate
from decks.pack import fold, gettext_noop

Record = Mapping[int, Cell]  # by the column's position, without the empty cells

SAMPLE_SIZE = 300
LISTS_MESSAGE = gettext_noop("Each of these columns was read as a list of cards: %(names)s.")
GUESSED_COLUMN_MESSAGE = gettext_noop(
    "No column is named as the question, so “%(name)s” was taken: it reads like sentences."
)


def sample_columns(records: Sequence[Record], width: int) -> list[list[str]]:
    found: list[list[str]] = [[] for _ in range(width)]
    for record in records:
        for at, cell in record.items():
            if isinstance(cell, str) and len(found[at]) < SAMPLE_SIZE:
                found[at].append(cell.strip())
    return found


def is_text_column(texts: Sequence[str]) -> bool:
    """Whether a column holds distinct texts, and not numbers, flags or categories."""
    repetitive = (
        len(texts) > 2
        and len(set(texts)) * 3 <= len(texts) * 2
        and sentences.fraction(sentences.is_sentence, texts) < 0.5
    )
    return sentences.fraction(sentences.is_words, texts) >= 0.5 and not repetitive


def is_flag_column(texts: Sequence[str]) -> bool:
    return (
        sentences.fraction(
            lambda text: fold(text[:100]) in cell_values.YES or fold(text[:100]) in cell_values.NO, texts
        )
        > 0.5
    )


def add_named_columns(source: ParsedFile, headings: Sequence[str], records: Sequence[Record]) -> list[str]:
    """Adds columns that have headings to the source, and returns their keys."""
    texts = sample_columns(records, len(headings))
    roles = [role_in_file(heading) for heading in headings]
    choices = [column_names.role_and_choice(heading[:120])[1] for heading in headings]
    normalized = [column_names.normalize(heading) for heading in headings]
    if ColumnRole.STANDARD in roles and {"a", "b"} <= set(normalized):
        for at in (at for at, name in enumerate(normalized) if name in tuple("abcdefgh")):
            roles[at], choices[at] = ColumnRole.STANDARD_CHOICES, column_names.ORDINALS[normalized[at]]
    for at, name in enumerate(normalized):
        if (
            roles[at] == ColumnRole.IGNORED
            and re.search(r"\b(adults?|explicit|mature|sexual)\b", name)
            and is_flag_column(texts[at])
        ):
            roles[at] = ColumnRole.ADULT
    for side in (ColumnRole.STANDARD, ColumnRole.EXTENDED):
        candidates = [at for at, role in enumerate(roles) if role == side]
        candidates.sort(
            key=lambda at: (
                not sentences.fraction(sentences.is_words, texts[at]),
                column_names.question_name_rank(headings[at]),
            )
        )
        for place, at in enumerate(candidates[1:], 1):
            if any(at in record and any(other in record for other in candidates[:place]) for record in records):
                roles[at] = ColumnRole.IGNORED
    lists: list[int] = []
    if column_names.is_our_header(headings):
        roles[normalized.index("id")] = ColumnRole.ID
    else:
        if any(
            role == ColumnRole.IGNORED and sentences.fraction(sentences.is_question, texts[at]) > 0.5
            for at, role in enumerate(roles)
        ):
            # A column called `question` may only number the questions.
            numbering = (at for at, role in enumerate(roles) if role == ColumnRole.STANDARD)
            for at in (at for at in numbering if not sentences.fraction(sentences.is_words, texts[at])):
                roles[at] = ColumnRole.IGNORED
        lists = card_list_columns(headings, texts, roles)
        headings = list(headings)
        for at in lists:
            roles[at] = ColumnRole.STANDARD
            # A name may stand over several columns, as a merged cell does.
            if re.fullmatch(r"\[[A-Z]+\]", headings[at]) and at - 1 in lists:
                headings[at] = f"{headings[at - 1][:60]} {headings[at]}"
        if len(lists) > 1:
            source.add_notice(LISTS_MESSAGE, names=join_quoted(headings[at] for at in lists))
        if ColumnRole.STANDARD not in roles:
            guess_question_column(source, headings, texts, roles)
    return [
        source.column(heading, roles[at], choice=choices[at], is_list=at in lists)
        for at, heading in enumerate(headings)
    ]


def card_list_columns(headings: Sequence[str], texts: list[list[str]], roles: list[ColumnRole]) -> list[int]:
    """The columns of sentences whose names are categories, such as `Truth`, `Dare` or `NSFW`."""
    named = [at for at, role in enumerate(roles) if role == ColumnRole.STANDARD]
    # Beside `Question` the other columns describe it, but beside `Questions` they may be more lists.
    is_single = any(not column_names.spellings(headings[at])[1].endswith(("s", "fragen")) for at in named)

    def is_list(at: int) -> bool:
        heading, asking = headings[at], sentences.fraction(sentences.is_question, texts[at]) > 0.5
        if (
            roles[at] not in (ColumnRole.IGNORED, *column_names.FLAG_NAMES)
            or column_names.is_remark(heading)
            or not is_text_column(texts[at])
        ):
            return False
        if column_names.normalize(heading) in column_names.OTHER_KNOWN_NAMES:
            return False
        if sentences.is_question(heading) or is_single:
            is_again = any(
                column_names.spellings(heading)[1] == column_names.spellings(headings[other])[1] for other in named
            )
            return asking and (is_again or roles[at] in column_names.FLAG_NAMES or not named)
        if roles[at] in column_names.FLAG_NAMES and any(
            fold(re.split(r"\W", text)[0]) in cell_values.YES for text in texts[at]
        ):
            return False
        is_category = column_names.normalize(heading) in column_names.PARTY_GAME_NAMES or column_names.colour_of(
            [heading]
        )
        return sentences.fraction(sentences.is_sentence, texts[at]) >= 0.5 or bool(is_category)

    found = [at for at in range(len(headings)) if is_list(at)]
    if len(found) == 1 and not named:
        return found if roles[found[0]] in column_names.FLAG_NAMES else []
    has_more_parts = any(role.startswith(("standard_", "extended")) for role in roles)
    return named + found if found and not has_more_parts else []


def role_in_file(heading: str) -> ColumnRole:
    """A heading's role, recognising a flag at any depth of a record, as in `meta.nsfw`."""
    role, last = column_names.role_of(heading), column_names.role_of(heading.rpartition(".")[2])
    return last if role == ColumnRole.IGNORED and last in column_names.FLAG_NAMES else role


def guess_question_column(
    source: ParsedFile, headings: Sequence[str], texts: list[list[str]], roles: list[ColumnRole]
) -> None:
    fullest = max(map(len, texts), default=0)

    def likelihood(at: int) -> float:
        reads = (
            sentences.fraction(sentences.is_sentence, texts[at])
            + sentences.fraction(sentences.is_question, texts[at])
            + is_text_column(texts[at])
        )
        # Columns such as `question_en` and `question_fr` score the same, so that the first wins.
        return (
            (3.5 if reads > 1.5 and column_names.mentions_question(headings[at]) else reads) * len(texts[at]) / fullest
        )

    # Where other columns have names that we know, single words are more likely categories than cards.
    test = sentences.is_sentence if ColumnRole.STANDARD_CHOICES in roles else sentences.is_words
    if free := [
        at for at, role in enumerate(roles) if role == ColumnRole.IGNORED and sentences.fraction(test, texts[at]) >= 0.5
    ]:
        best = max(free, key=likelihood)
        roles[best] = ColumnRole.STANDARD
        source.add_notice(GUESSED_COLUMN_MESSAGE, name=truncate(headings[best]))


def add_unnamed_columns(source: ParsedFile, width: int, records: Sequence[Record]) -> list[str]:
    """Adds columns that have no headings, and returns their keys.

    The first text column is the question, and the next is its Extended side.
    """
    texts = sample_columns(records, width)
    roles = [ColumnRole.IGNORED] * width
    found = [at for at in range(width) if is_text_column(texts[at])]
    found = found[:1] + [at for at in found[1:] if not is_adult_category(texts[at])]
    found = (
        found
        or sorted(
            (at for at in range(width) if texts[at]), key=lambda at: -sentences.fraction(sentences.is_words, texts[at])
        )[:1]
    )
    if asking := [at for at in found if sentences.fraction(sentences.is_question, texts[at]) > 0.5]:
        found = [at for at in found if at >= asking[0] or sentences.fraction(sentences.is_sentence, texts[at]) > 0.5]
    for at, role in zip(found, (ColumnRole.STANDARD, ColumnRole.EXTENDED), strict=False):
        roles[at] = role
    if len(found) > 1:
        message = gettext_noop("There is no header, so column %(first)s is the question and %(second)s its other side.")
        source.add_notice(message, first=column_letter(found[0]), second=column_letter(found[1]))
    return [source.column(column_letter(at), role) if texts[at] else "" for at, role in enumerate(roles)]


def is_adult_category(texts: Sequence[str]) -> bool:
    return any(map(column_names.is_only_adult_mark, texts)) and sentences.fraction(sentences.is_sentence, texts) < 0.5


def column_letter(position: int) -> str:
    """A spreadsheet's name for the column at this position: A, B, …, AA."""
    before, last = divmod(position, 26)
    return (column_letter(before - 1) if before else "") + chr(ord("A") + last)
