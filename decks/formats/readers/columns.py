"""Which column becomes what: by its name where it has one, and otherwise by how it reads."""

import re
from collections.abc import Callable, Mapping, Sequence

from decks.formats import values
from decks.formats.readers import names
from decks.formats.source import Cell, Role, Source, quoted, short
from decks.pack import fold, gettext_noop

Record = Mapping[int, Cell]  # by the column's position, without the empty cells

SAMPLE = 300
# With Greek's question mark and Arabic's.
ASKS = re.compile(r"[?？\u037e؟][\"'”’»)\s]*$")
ENDS = re.compile(r"[?？\u037e؟.!…。！][\"'”’»)\s]*$")
UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u4e00-\u9fff]")
NOT_WORDS = re.compile(r"[\W\d_]*|\S+://\S+|\S+@\S+|[\d-]{10}[T ][\d:.Z+-]+|(?=.*\d)[A-Za-z\d_-]+")


def asks(text: str) -> bool:
    return bool(ASKS.search(text[-12:]))


def ends(text: str) -> bool:
    return bool(ENDS.search(text[-12:]))


def is_words(text: str) -> bool:
    """Not a number, a date, an address, a code or a yes."""
    text = text[:200].strip()
    return not NOT_WORDS.fullmatch(text) and fold(text) not in values.YES and fold(text) not in values.NO


def is_sentence(text: str) -> bool:
    start = text[:200]
    return asks(text) or (is_words(text) and (ends(text) or len(start.split()) > 3 or len(UNSPACED.findall(start)) > 7))


def share(test: Callable[[str], bool], texts: Sequence[str]) -> float:
    return sum(map(test, texts)) / len(texts) if texts else 0


def samples(records: Sequence[Record], width: int) -> list[list[str]]:
    found: list[list[str]] = [[] for _ in range(width)]
    for record in records:
        for at, cell in record.items():
            if isinstance(cell, str) and len(found[at]) < SAMPLE:
                found[at].append(cell.strip())
    return found


def is_text(texts: Sequence[str]) -> bool:
    """Whether a column says something of its own in each row, unlike one of numbers, flags or categories."""
    repetitive = len(texts) > 2 and len(set(texts)) * 3 <= len(texts) * 2 and share(is_sentence, texts) < 0.5
    return share(is_words, texts) >= 0.5 and not repetitive


def is_flag(texts: Sequence[str]) -> bool:
    return share(lambda text: fold(text[:100]) in values.YES or fold(text[:100]) in values.NO, texts) > 0.5


def named(source: Source, headings: Sequence[str], records: Sequence[Record]) -> list[str]:
    """Adds columns that have names to the source, and gives their keys."""
    texts = samples(records, len(headings))
    roles = [role_in_file(heading) for heading in headings]
    choices = [names.meaning(heading[:120])[1] for heading in headings]
    spelt = [names.plain(heading) for heading in headings]
    if Role.STANDARD in roles and {"a", "b"} <= set(spelt):
        for at in (at for at, name in enumerate(spelt) if name in tuple("abcdefgh")):
            roles[at], choices[at] = Role.STANDARD_CHOICES, names.ORDINALS[spelt[at]]
    for at, name in enumerate(spelt):
        if (
            roles[at] == Role.IGNORED
            and re.search(r"\b(adults?|explicit|mature|sexual)\b", name)
            and is_flag(texts[at])
        ):
            roles[at] = Role.ADULT
    for side in (Role.STANDARD, Role.EXTENDED):
        rivals = [at for at, role in enumerate(roles) if role == side]
        rivals.sort(key=lambda at: (not share(is_words, texts[at]), names.rank(headings[at])))
        for place, at in enumerate(rivals[1:], 1):
            if any(at in record and any(other in record for other in rivals[:place]) for record in records):
                roles[at] = Role.IGNORED
    lists: list[int] = []
    if names.is_our_header(headings):
        roles[spelt.index("id")] = Role.ID
    else:
        if any(role == Role.IGNORED and share(asks, texts[at]) > 0.5 for at, role in enumerate(roles)):
            # A column called `question` may only number the questions.
            numbering = (at for at, role in enumerate(roles) if role == Role.STANDARD)
            for at in (at for at in numbering if not share(is_words, texts[at])):
                roles[at] = Role.IGNORED
        lists = lists_of_cards(headings, texts, roles)
        headings = list(headings)
        for at in lists:
            roles[at] = Role.STANDARD
            # A name may stand over several columns, as a merged cell does.
            if re.fullmatch(r"\[[A-Z]+\]", headings[at]) and at - 1 in lists:
                headings[at] = f"{headings[at - 1][:60]} {headings[at]}"
        if len(lists) > 1:
            message = gettext_noop("Each of these columns was read as a list of cards: %(names)s.")
            source.tell(message, names=quoted(headings[at] for at in lists))
        if Role.STANDARD not in roles:
            guess_text(source, headings, texts, roles)
    return [
        source.column(heading, roles[at], choice=choices[at], is_list=at in lists)
        for at, heading in enumerate(headings)
    ]


def lists_of_cards(headings: Sequence[str], texts: list[list[str]], roles: list[Role]) -> list[int]:
    """The columns of sentences whose names are categories, such as `Truth`, `Dare` or `NSFW`."""
    named = [at for at, role in enumerate(roles) if role == Role.STANDARD]
    # Beside `Question` the other columns describe it, but beside `Questions` they may be more lists.
    is_single = any(not names.spellings(headings[at])[1].endswith(("s", "fragen")) for at in named)

    def is_list(at: int) -> bool:
        heading, asking = headings[at], share(asks, texts[at]) > 0.5
        if roles[at] not in (Role.IGNORED, *names.FLAGS) or names.is_remark(heading) or not is_text(texts[at]):
            return False
        if names.plain(heading) in names.OTHERS:
            return False
        if asks(heading) or is_single:
            is_again = any(names.spellings(heading)[1] == names.spellings(headings[other])[1] for other in named)
            return asking and (is_again or roles[at] in names.FLAGS or not named)
        if roles[at] in names.FLAGS and any(fold(re.split(r"\W", text)[0]) in values.YES for text in texts[at]):
            return False
        is_category = names.plain(heading) in names.GAMES or names.colour_of([heading])
        return share(is_sentence, texts[at]) >= 0.5 or bool(is_category)

    found = [at for at in range(len(headings)) if is_list(at)]
    if len(found) == 1 and not named:
        return found if roles[found[0]] in names.FLAGS else []
    has_more_parts = any(role.startswith(("standard_", "extended")) for role in roles)
    return named + found if found and not has_more_parts else []


def role_in_file(heading: str) -> Role:
    """A flag counts however deep it lies in a record, as in `meta.nsfw`."""
    role, last = names.role_of(heading), names.role_of(heading.rpartition(".")[2])
    return last if role == Role.IGNORED and last in names.FLAGS else role


def guess_text(source: Source, headings: Sequence[str], texts: list[list[str]], roles: list[Role]) -> None:
    fullest = max(map(len, texts), default=0)

    def likelihood(at: int) -> float:
        reads = share(is_sentence, texts[at]) + share(asks, texts[at]) + is_text(texts[at])
        # Of `question_en` and `question_fr`, the first.
        return (3.5 if reads > 1.5 and names.mentions_text(headings[at]) else reads) * len(texts[at]) / fullest

    # Where other columns have names that we know, single words are more likely categories than cards.
    test = is_sentence if Role.STANDARD_CHOICES in roles else is_words
    if free := [at for at, role in enumerate(roles) if role == Role.IGNORED and share(test, texts[at]) >= 0.5]:
        best = max(free, key=likelihood)
        roles[best] = Role.STANDARD
        message = gettext_noop("No column is named as the question, so “%(name)s” was taken: it reads like sentences.")
        source.tell(message, name=short(headings[best]))


def unnamed(source: Source, width: int, records: Sequence[Record]) -> list[str]:
    """Adds columns that have only their letters: the first text is the question, and the next its other side."""
    texts = samples(records, width)
    roles = [Role.IGNORED] * width
    found = [at for at in range(width) if is_text(texts[at])]
    found = found[:1] + [at for at in found[1:] if not is_adult_category(texts[at])]
    found = found or sorted((at for at in range(width) if texts[at]), key=lambda at: -share(is_words, texts[at]))[:1]
    if asking := [at for at in found if share(asks, texts[at]) > 0.5]:
        found = [at for at in found if at >= asking[0] or share(is_sentence, texts[at]) > 0.5]
    for at, role in zip(found, (Role.STANDARD, Role.EXTENDED), strict=False):
        roles[at] = role
    if len(found) > 1:
        message = gettext_noop("There is no header, so column %(first)s is the question and %(second)s its other side.")
        source.tell(message, first=letter(found[0]), second=letter(found[1]))
    return [source.column(letter(at), role) if texts[at] else "" for at, role in enumerate(roles)]


def is_adult_category(texts: Sequence[str]) -> bool:
    return any(map(names.is_only_adult_mark, texts)) and share(is_sentence, texts) < 0.5


def letter(position: int) -> str:
    """As a spreadsheet names its columns."""
    before, last = divmod(position, 26)
    return (letter(before - 1) if before else "") + chr(ord("A") + last)
