"""The reader for Quizlet's export, in which the user chooses the separators between sides and between cards."""

import re
from collections import Counter
from itertools import islice

from decks.formats.readers import anki, credit_lines, delimited, lines, sentences
from decks.formats.rows import ParsedFile, make_notice
from decks.pack import gettext_noop

SYMBOLS = re.compile(r"[-–—=~#@|;:<>/\\^&%$*+→⇒]+")
# These also occur in prose, so they count as separators only where a sentence would not have them.
IN_PROSE = re.compile(r"[^|→⇒]|--|\*+|\+\+|\$+|://|</|/>|[<>]=|<<|>>|[:;]-")
DASHES = ("-", "–", "—", "--", "=", "~")
SAMPLE_CARDS = 200
MAX_SPLIT_CARDS = 100_000


def one_card_per_line(text: str) -> str:
    """Replaces a custom separator between cards with line breaks. Any other text is returned unchanged."""
    whole = text.strip()
    is_one_line = "\n" not in whole
    for mark in dict.fromkeys([";", *common_symbols(whole[:2000])]):
        if not (is_one_line if mark in ";|" else not IN_PROSE.fullmatch(mark)) or whole.count(mark) >= MAX_SPLIT_CARDS:
            continue
        cards = [card.strip(" \n").replace("\n", " ") for card in whole.removesuffix(mark).split(mark)]
        if len(cards) < 2:
            continue
        if not is_one_line and lines.EMPTY_ITEM.fullmatch(mark) and f"\n{mark}\n" in whole:
            continue  # a rule between a list's sections
        if is_one_line or not any("\n" in part.strip() for part in whole.split(mark, SAMPLE_CARDS)[:SAMPLE_CARDS]):
            found = all("\t" in card or delimited.is_separator_in(card[:1000], ",") for card in cards)
            found = found or all(map(delimited.is_definition, cards))
        elif whole.count(mark) > 1:
            # A side may run over several lines, but so does any table that happens to hold the mark.
            found = all(card.count("\t") == 1 for card in cards)
        else:
            continue
        if found or find_side_separator(cards[:SAMPLE_CARDS]):
            return "\n".join(cards)
    return text


def common_symbols(text: str) -> list[str]:
    return [mark for mark, _ in Counter(SYMBOLS.findall(anki.CLOZE.sub("", text))).most_common(8)]


def find_side_separator(cards: list[str]) -> re.Pattern[str] | None:
    """The pattern that splits every one of these cards into two sides, other than a table's separator."""
    cards = [card[:1000].strip() for card in cards]
    if len(cards) < 2 or all(lines.marker_lengths(cards)):
        return None
    for mark in sorted(common_symbols(cards[0]), key=lambda mark: bool(IN_PROSE.fullmatch(mark))):
        literal = re.escape(mark)
        if not IN_PROSE.fullmatch(mark):
            tries = [(literal, False)]
        else:
            tries = [(rf"(?<=[?？]) ?{literal}", False)] if mark in (*DASHES, ":", "/") else []
            tries += [(f" {literal} ", True)] if mark in DASHES else []
        for pattern, doubtful in tries:
            if splits_every_card(found := re.compile(pattern), cards, doubtful=doubtful):
                return found
    return None


def splits_every_card(pattern: re.Pattern[str], cards: list[str], *, doubtful: bool) -> bool:
    pairs = [pattern.split(card) for card in cards]
    if not all(len(pair) == 2 and any(map(str.isalnum, pair[0])) for pair in pairs):
        return False
    # Fronts that repeat are labels, as in `Easy :: Who snores?`.
    if len({front for front, _ in pairs}) * 4 <= len(pairs) * 3 or not any(has_content(back) for _, back in pairs):
        return False
    # Names that repeat are credits, as in `Who snores? — Maya`.
    backs = [back.strip() for _, back in pairs]
    if len(set(backs)) < len(backs) and all(credit_lines.split_off(card)[1] for card in cards):
        return False
    return not doubtful or not are_sentences(pairs)


def has_content(text: str) -> bool:
    """Whether the text is more than the remainder of an emoticon such as `:)` or `:D`."""
    return any(map(str.isdigit, text)) or sum(map(str.isalpha, text)) > (1 if text.isascii() else 0)


def are_sentences(pairs: list[list[str]]) -> bool:
    """Whether the backs only continue the fronts, as in `Be honest - who snores?` or `Your best film - and why`."""
    unended = [(front, back) for front, back in pairs if not sentences.has_end_mark(front)]
    if any(sentences.has_end_mark(back) for _, back in unended):
        return True
    return bool(unended) and all(front[:1].isupper() and back[:1].islower() for front, back in unended)


def read(text: str, header: bool | None) -> ParsedFile | None:
    """Reads the text as two columns, or returns None unless its lines share one custom separator."""
    pattern = find_side_separator([row for _, row in islice(lines.numbered_lines(text), SAMPLE_CARDS)])
    if pattern is None or text.count("\n") >= MAX_SPLIT_CARDS:
        return None
    table = "\n".join(pattern.sub("\t", row, count=1) for row in text.split("\n"))
    source = delimited.read(table, "\t", header)
    source.form = make_notice(gettext_noop("a table"))
    return source
