"""Finding the credit lines in a list, and the cards that each one covers."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from decks.formats.outline_item import OutlineItem
from decks.formats.readers import column_names, credit_lines
from decks.formats.readers.sentences import fraction, has_end_mark
from decks.formats.rows import ColumnRole, ParsedFile

Items = Sequence[OutlineItem]


def set_aside(source: ParsedFile, items: Items) -> list[OutlineItem]:
    """Marks the credit lines, and returns the items that make the list's structure.

    A credit that is also a heading, or that marks its cards as adult, is among those.
    """
    cards = [item for item in items if item.is_card]
    is_punctuated = fraction(has_end_mark, [item.text for item in cards]) > 0.5
    is_list = sum(bool(item.row.marker) for item in cards) * 2 > len(cards)
    has_dashes = sum(map(starts_with_dash, cards)) * 2 > len(cards)
    kept: list[OutlineItem] = []
    gap = False
    for at, item in enumerate(items):
        above, below = items[at - 1] if at else None, items[at + 1] if at + 1 < len(items) else None
        if item.is_alone:
            stands_out = is_punctuated or not item.is_card or (is_list and not item.row.marker)
            item.credit = named_source(item, stands_out=stands_out) or linked_source(item, above, below)
            # Several lines with dashes are a list, or a question's options.
            if not (item.credit or has_dashes or any(map(starts_with_dash, filter(None, (above, below))))):
                name = credit_lines.signed(item.row.marker + item.text)
                item.credit = name and credit_lines.as_source(name, item.row.link)
        if not item.credit:
            take_credit_from_text(source, item)
        else:
            item.is_card = False
            is_heading = item.row.level and not (above and above.row.level >= item.row.level)
            if not (is_heading or column_names.has_adult_mark(item.text)):
                item.rank, gap = 0, gap or item.after_gap
                continue
        item.after_gap, gap = item.after_gap or gap, False
        kept.append(item)
    return kept


def starts_with_dash(item: OutlineItem) -> bool:
    return bool(credit_lines.DASH.match(item.row.marker + item.text[:10]))


def named_source(item: OutlineItem, *, stands_out: bool) -> str:
    """The source after a label, or after "From" in a line that is unlike the cards."""
    link = item.row.link or credit_lines.first_link(item.text)
    name = credit_lines.labelled(item.text, link)
    # A heading such as "From Childhood" is more likely a theme.
    if not name and (link or (stands_out and not (item.row.level and len(item.text.split()) < 4))):
        name = credit_lines.phrased(item.text, link)
    return name and credit_lines.as_source(name, link)


def is_only_link(item: OutlineItem | None) -> bool:
    return item is not None and (item.row.only_link or bool(credit_lines.URL.fullmatch(item.text[:600])))


def linked_source(item: OutlineItem, above: OutlineItem | None, below: OutlineItem | None) -> str:
    """The source in a lone link that stands over some cards. Several links in a row are a list of links."""
    if not is_only_link(item) or item.rank or below is None or is_only_link(above) or is_only_link(below):
        return ""
    follows_card = above is not None and above.is_card and has_end_mark(above.text)
    if follows_card and not is_under(below, item) and (item.row.marker or not item.after_gap):
        return ""
    link = item.row.link or credit_lines.first_link(item.text)
    return link and credit_lines.as_source(item.text, link)


def take_credit_from_text(source: ParsedFile, item: OutlineItem) -> None:
    """Moves a credit at the end of a card's question to its source."""
    text, credit = credit_lines.split_off(item.text, item.row.link)
    if credit and item.is_card and not source.is_ours and not column_names.has_adult_mark(credit):
        key = next(key for key in item.row.cells if source.columns[key].role == ColumnRole.STANDARD)
        if not source.columns[key].is_list:
            item.row.cells[key] = item.text = text
            item.row.source = credit


def is_under(item: OutlineItem, parent: OutlineItem) -> bool:
    return item.row.indent >= parent.row.indent + 2


def give_to_cards(items: Items) -> None:
    """Sets each card's source to the nearest credit that covers it."""
    credits = [item for item in items if item.credit]
    if not credits:
        return
    if credits == [items[-1]] and is_footer(items[-1]):
        cover(items, items[-1].credit)
        return
    inherited: list[tuple[int, str]] = []  # the ranks and credits of the sections around this one
    for heading, body in sections(items):
        rank = heading.rank if heading else 0
        inherited = [(outer, credit) for outer, credit in inherited if outer < rank]
        opening = cover_section(without_nested_credits(body))
        if credit := opening or (heading.credit if heading else ""):
            inherited.append((rank, credit))
        if inherited:
            cover(body, inherited[-1][1])


def is_footer(item: OutlineItem) -> bool:
    """Whether a list's only credit, on its last line, is for all of it."""
    return item.after_gap and not item.row.indent


def sections(items: Items) -> Iterator[tuple[OutlineItem | None, list[OutlineItem]]]:
    """Yields each heading with the cards and credits up to the next."""
    heading: OutlineItem | None = None
    body: list[OutlineItem] = []
    for item in items:
        if item.rank:
            yield heading, body
            heading, body = item, []
        elif item.is_card or item.credit or item.is_parent:
            body.append(item)
    yield heading, body


def cover(items: Items, credit: str) -> None:
    for item in items:
        if item.is_card and not item.row.source:
            item.row.source = credit


def without_nested_credits(body: Items) -> list[OutlineItem]:
    """Applies the credits that are indented under a card or have cards indented under them, and returns the rest."""
    rest: list[OutlineItem] = []
    parents: list[OutlineItem] = []
    for at, item in enumerate(body):
        parents = [parent for parent in parents[-20:] if is_under(item, parent)]
        if not item.credit:
            if parents:
                cover([item], parents[-1].credit)
            rest.append(item)
        elif at + 1 < len(body) and not body[at + 1].credit and is_under(body[at + 1], item):
            parents.append(item)
        elif at and body[at - 1].is_card and is_under(item, body[at - 1]):
            body[at - 1].row.source = item.credit
        else:
            rest.append(item)
    return [item for item in rest if item.is_card or item.credit]


def cover_section(body: Items) -> str:
    """Applies a section's credits, which stand either before their cards or after them.

    Returns the one that opens the section, if any, since it also covers the sections inside.
    """
    places = [at for at, item in enumerate(body) if item.credit]
    if not places:
        return ""
    first = places[0]
    ends_block = not body[first].after_gap and all(item.after_gap for item in body[first + 1 : first + 2])
    are_after = first > 0 and (places[-1] == len(body) - 1 or ends_block)
    for before, at, after in zip([-1, *places], places, [*places[1:], len(body)], strict=False):
        item, above, below = body[at], body[before + 1 : at], body[at + 1 : after]
        if above and starts_with_dash(item):
            cover(signed_cards(item, above, below), item.credit)
        else:
            cover(above if are_after else below, item.credit)
    return body[0].credit if len(places) == 1 else ""


def signed_cards(signature: OutlineItem, above: Items, below: Items) -> Items:
    """The cards that `— name` is for: the block that it ends, or in mid-list only the card above it."""
    if signature.after_gap:
        return above
    if below and not below[0].after_gap:
        return above[-1:]
    joined = sum(1 for _ in takewhile(lambda item: not item.after_gap, reversed(above)))
    return above[-joined - 1 :]
