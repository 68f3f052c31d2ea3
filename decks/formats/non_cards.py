"""Rejecting what is not a card in any reader's rows: program code, markup, bare numbers and project notes."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping

from decks.formats.readers import column_names, html
from decks.formats.readers.sentences import fraction, is_question
from decks.formats.rows import ColumnRole, LocationUnit, ParsedFile, Row
from decks.pack import PackError, gettext_noop

CODE_MESSAGE = gettext_noop("This seems to be a program’s source code. Paste its questions instead, one on each line.")
MARKUP_MESSAGE = gettext_noop("This seems to be HTML or other markup. Paste its questions instead, one on each line.")
NUMBERS_MESSAGE = gettext_noop("This seems to be a list of numbers or links, not of questions.")
NOTES_MESSAGE = gettext_noop("This seems to be a project’s README or other notes, not a list of questions.")

# The start of a statement, in a form that no sentence has.
STATEMENT = re.compile(
    r"(?:(?:export|default|public|private|static|final|pub) )*(?:const|let|var|val) [\w$]+(?:: ?[^=]{1,80})? ?= ?\S.*"
    r"|(?:[\w<>\[\],]+ ){0,5}[\w$.]+(?:\[\])?(?:: ?[\w\[\], ]{1,40})? ?(?::?=|<-) ?"
    r"(?:new .*|\w*[\[({](?: ?[\"'\[{].*)?|[\w.]+\(.*\);?|\"\"\"|`)(?<![?.!])"
    r"|(?:export|return|module\.exports)\b[^?]*[\[({;]|[\w$.]+\(.*\);|'[^']*(?:\\'[^']*)*',"
    r"|import [\w.]+;?|import .*['\"];?|from [\w.]+ import .+|#include ?[<\"].*|#!/.*|<\?php.*|package [\w.]+;"
    r"|(?:(?:export|async|public) )*(?:def|function|func|fn|class|interface) \w+ ?[({:].*(?<![?.!])"
    r"|(?:INSERT INTO|CREATE TABLE|insert into|create table) \S+ ?(?:\(|VALUES|values|$).*"
)
BRACKETS = re.compile(r"[\[\]{}(),; ]*[\[\]{}()][\[\]{}(),; ]*|\"\"\"|`;")
# These are code only in a file that has a statement.
CODE_LINE = re.compile(
    r"""[(\[{]? ?(?:["']?[\w$]+["']? ?(?::|=>?) ?)?["'`].*["'`][)\]}]*[,;]"""
    r"""|["']?[\w$]+["']? ?: ?(?:.*[,\[{]|["'].*["'])"""
    r"""|[(\[{].*[)\]}][,;]?|[\w$.]+\(.*\);?|.*(?:[{\[]|\);)|(?://|/\*|\*/).*"""
)
LOOSE_CODE = re.compile(r"""[#*@"'<]|--|.*(?:[=;{}]|\w\(|[:,]$)|(?:return|else|end|pass|break)\b""")
TAGGED_LINE = re.compile(r"<[A-Za-z/!?][^\t]*>")
ONLY_MARKUP = re.compile(r"\\[a-z]{3,}[\[{].*|```\w*|<!--.*-->|#(?:separator|html|\w+ column):.*")
TEX = re.compile(r"\\[a-z]{3,}\b")
NUMBER_OR_LINK = re.compile(r"[-+]?(?!0\d)\d[\d,. ]*%?|https?://\S+")
DEVELOPER_TERMS = re.compile(
    r"\b(?:pull requests?|(?:fork|clone) (?:this|the) (?:repo|project)\w*|git \w+|npm \w+)\b", re.IGNORECASE
)
MAX_LINE_LENGTH = 1000  # only this much of a line is examined
MAX_NOTES_ROWS = 15  # rows in a section such as "How to play"


def check_text(text: str) -> None:
    """Refuses a file that is mostly code or markup, before a reader splits it at its commas or colons."""
    rows = [row.strip()[:MAX_LINE_LENGTH] for row in text[:30_000].split("\n") if row.strip()]
    if fraction(lambda row: bool(TAGGED_LINE.fullmatch(row) or TEX.match(row)), rows) > 0.5:
        raise PackError(MARKUP_MESSAGE, field="file")
    if any(map(STATEMENT.fullmatch, rows)) and fraction(resembles_code, rows) > 0.5:
        raise PackError(CODE_MESSAGE, field="file")


def resembles_code(row: str) -> bool:
    return not is_question(row.rstrip("\"'") if row[0] not in "\"'" else row + ",") and bool(
        STATEMENT.fullmatch(row) or BRACKETS.fullmatch(row) or CODE_LINE.fullmatch(row) or LOOSE_CODE.match(row)
    )


def find_rows(source: ParsedFile, rows: Mapping[int, Row], roles: Mapping[str, ColumnRole]) -> set[int]:
    """The indexes of the rows that are not cards. Refuses a file that has little else."""
    texts = {index: text for index, row in rows.items() if (text := lone_question(row, roles))}
    has_code = any(map(STATEMENT.fullmatch, texts.values()))
    reasons = {index: reason for index, text in texts.items() if (reason := rejection_reason(text, has_code=has_code))}
    reasons |= dict.fromkeys(project_note_rows(rows, texts), NOTES_MESSAGE)
    questions = sum(is_question(text) for index, text in texts.items() if index not in reasons)
    if len(reasons) * 2 > len(rows) and (questions < 2 or questions * 5 < len(rows)):
        raise PackError(Counter(reasons.values()).most_common(1)[0][0], field="file")
    source.left_out += [rows[index].place for index in reasons]
    return set(reasons)


def lone_question(row: Row, roles: Mapping[str, ColumnRole]) -> str:
    """The row's question, or "" if it also has a second side or choices, which show that it is meant as a card."""
    cells = [(roles[key], cell) for key, cell in row.cells.items() if roles[key].startswith(("standard", "extended"))]
    match cells:
        case [(ColumnRole.STANDARD, str(text))] if not row.problem and len(text) <= MAX_LINE_LENGTH:
            return text.strip()
    return ""


def rejection_reason(text: str, *, has_code: bool) -> str:
    """The error message for a file made of such lines, or "" if the line may be a card."""
    if NUMBER_OR_LINK.fullmatch(text):
        return NUMBERS_MESSAGE
    if ONLY_MARKUP.fullmatch(text) or html.is_only_tags(text):
        return MARKUP_MESSAGE
    if BRACKETS.fullmatch(text) or (has_code and (STATEMENT.fullmatch(text) or CODE_LINE.fullmatch(text))):
        return CODE_MESSAGE
    return ""


def project_note_rows(rows: Mapping[int, Row], texts: Mapping[int, str]) -> list[int]:
    """The rows of sections such as "Contributing", and of those such as "Rules" that stand among questions."""
    sections: defaultdict[tuple[str, ...], list[int]] = defaultdict(list)
    for index in texts:
        row = rows[index]
        # The first group is the sheet's name, which is ignored so that every sheet is read.
        sections[row.groups[1:] if row.place.unit == LocationUnit.ROW and row.place.part else row.groups].append(index)
    questions = sum(map(is_question, texts.values()))
    found = []
    for groups, indexes in sections.items():
        if fraction(is_question, [texts[index] for index in indexes]) > 0.5 or len(indexes) > MAX_NOTES_ROWS:
            continue
        among_questions = questions * 2 > len(texts) - len(indexes)
        has_steps = (
            groups
            and fraction(lambda text: bool(DEVELOPER_TERMS.search(text)), [texts[index] for index in indexes]) >= 0.5
        )
        is_notes = has_steps or any(map(column_names.is_about_game, groups[-1:]))
        if any(map(column_names.is_about_project, groups)) or (among_questions and is_notes):
            found += indexes
    return found
