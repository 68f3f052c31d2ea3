"""Merging two edits of a card, given only a checksum of the card that both started from."""

import zlib
from dataclasses import replace
from typing import NamedTuple

from decks.pack import Card, Side


class Checksum(NamedTuple):
    """Checksums of the parts of a card that are merged separately."""

    standard: int
    extended: int  # 0 for a card without that side
    adult: bool
    optional: int = 0  # the optional fields other than tags, together; 0 if they are empty
    tags: int = 0


def checksum(card: Card) -> Checksum:
    def of(side: Side | None) -> int:
        return zlib.crc32(repr((side.text, side.choices, side.range)).encode()) if side else 0

    others = sorted(item for item in card.optional.items() if item[0] != "tags")
    optional, tags = (zlib.crc32(repr(value).encode()) if value else 0 for value in (others, card.tags))
    return Checksum(of(card.standard), of(card.extended), card.adult, optional, tags)


def merge_card(*, base: Checksum, stored: Card, sent: Card) -> Card:
    """A three-way merge that takes the parts edited in `sent`, and keeps the other parts of `stored`.

    A question that was edited on a black card never arrives on an ordinary one.
    """
    now = checksum(sent)
    brings_black_text = sent.adult and (now.standard, now.extended) != (base.standard, base.extended)
    return replace(
        stored if now.optional == base.optional else sent,
        standard=(stored if now.standard == base.standard else sent).standard,
        extended=(stored if now.extended == base.extended else sent).extended,
        adult=brings_black_text or (stored if now.adult == base.adult else sent).adult,
        tags=(stored if now.tags == base.tags else sent).tags,
        id=stored.id,
    )


def has_conflict(*, base: Checksum, stored: Card, sent: Card) -> bool:
    """Whether some part was edited in both, and differently."""
    return any(len(set(part)) == 3 for part in zip(base, checksum(stored), checksum(sent), strict=True))
