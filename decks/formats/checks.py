"""Checks on what any reader found: program code, markup, bare numbers and notes on a project are not cards."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping

from decks.formats.readers import markup, names
from decks.formats.readers.columns import asks, share
from decks.formats.source import Role, Row, Source, Unit
from decks.pack import PackError, gettext_noop

CODE = gettext_noop("This seems to be a program’s source code. Paste its questions instead, one on each line.")
MARKUP = gettext_noop("This seems to be HTML or other markup. Paste its questions instead, one on each line.")
NUMBERS = gettext_noop("This seems to be a list of numbers or links, not of questions.")
NOTES = gettext_noop("This seems to be a project’s README or other notes, not a list of questions.")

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
TAGGED = re.compile(r"<[A-Za-z/!?][^\t]*>")
ONLY_MARKUP = re.compile(r"\\[a-z]{3,}[\[{].*|```\w*|<!--.*-->|#(?:separator|html|\w+ column):.*")
TEX = re.compile(r"\\[a-z]{3,}\b")
NUMBER = re.compile(r"[-+]?(?!0\d)\d[\d,. ]*%?|https?://\S+")
GIT = re.compile(
    r"\b(?:pull requests?|(?:fork|clone) (?:this|the) (?:repo|project)\w*|git \w+|npm \w+)\b", re.IGNORECASE
)
LONGEST = 1000  # of a line that is looked at
LONGEST_NOTES = 15  # rows in a section such as "How to play"


def check_text(text: str) -> None:
    """Refuses a file that is mostly code or markup, before a reader splits it at its commas or colons."""
    rows = [row.strip()[:LONGEST] for row in text[:30_000].split("\n") if row.strip()]
    if share(lambda row: bool(TAGGED.fullmatch(row) or TEX.match(row)), rows) > 0.5:
        raise PackError(MARKUP, field="file")
    if any(map(STATEMENT.fullmatch, rows)) and share(resembles_code, rows) > 0.5:
        raise PackError(CODE, field="file")


def resembles_code(row: str) -> bool:
    return not asks(row.rstrip("\"'") if row[0] not in "\"'" else row + ",") and bool(
        STATEMENT.fullmatch(row) or BRACKETS.fullmatch(row) or CODE_LINE.fullmatch(row) or LOOSE_CODE.match(row)
    )


def not_cards(source: Source, rows: Mapping[int, Row], roles: Mapping[str, Role]) -> set[int]:
    """The indexes of the rows that are no cards. Refuses a file that has little else."""
    texts = {index: text for index, row in rows.items() if (text := only_text(row, roles))}
    has_code = any(map(STATEMENT.fullmatch, texts.values()))
    reasons = {index: reason for index, text in texts.items() if (reason := reason_against(text, has_code=has_code))}
    reasons |= dict.fromkeys(project_notes(rows, texts), NOTES)
    questions = sum(asks(text) for index, text in texts.items() if index not in reasons)
    if len(reasons) * 2 > len(rows) and (questions < 2 or questions * 5 < len(rows)):
        raise PackError(Counter(reasons.values()).most_common(1)[0][0], field="file")
    source.left_out += [rows[index].place for index in reasons]
    return set(reasons)


def only_text(row: Row, roles: Mapping[str, Role]) -> str:
    """The row's question. Empty if it has a second side or choices too, for then it is surely meant as a card."""
    cells = [(roles[key], cell) for key, cell in row.cells.items() if roles[key].startswith(("standard", "extended"))]
    match cells:
        case [(Role.STANDARD, str(text))] if not row.problem and len(text) <= LONGEST:
            return text.strip()
    return ""


def reason_against(text: str, *, has_code: bool) -> str:
    """What a file made of such lines would seem to be. Empty for a card."""
    if NUMBER.fullmatch(text):
        return NUMBERS
    if ONLY_MARKUP.fullmatch(text) or markup.is_only_tags(text):
        return MARKUP
    if BRACKETS.fullmatch(text) or (has_code and (STATEMENT.fullmatch(text) or CODE_LINE.fullmatch(text))):
        return CODE
    return ""


def project_notes(rows: Mapping[int, Row], texts: Mapping[int, str]) -> list[int]:
    """The rows of sections such as "Contributing", and of those such as "Rules" that stand among questions."""
    sections: defaultdict[tuple[str, ...], list[int]] = defaultdict(list)
    for index in texts:
        row = rows[index]
        # Every sheet of a workbook is read, whatever its name.
        sections[row.groups[1:] if row.place.unit == Unit.ROW and row.place.part else row.groups].append(index)
    questions = sum(map(asks, texts.values()))
    found = []
    for groups, indexes in sections.items():
        if share(asks, [texts[index] for index in indexes]) > 0.5 or len(indexes) > LONGEST_NOTES:
            continue
        among_questions = questions * 2 > len(texts) - len(indexes)
        has_steps = groups and share(lambda text: bool(GIT.search(text)), [texts[index] for index in indexes]) >= 0.5
        is_notes = has_steps or any(map(names.is_about_game, groups[-1:]))
        if any(map(names.is_about_project, groups)) or (among_questions and is_notes):
            found += indexes
    return found
