"""Recording what an author last downloaded of a deck, so that importing that file back undoes no later edit."""

import zlib
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from accounts.models import User
from decks.models import Deck
from decks.models.columns import Sides
from decks.models.uploads import Download
from decks.pack import Card, Side


class Checksum(NamedTuple):
    """Checksums of the parts of a card that are merged separately."""

    standard: int
    extended: int  # 0 for a card without that side
    adult: bool
    optional: int = 0  # all the optional fields together; 0 if they are empty


def checksum(card: Card) -> Checksum:
    def of(side: Side | None) -> int:
        return zlib.crc32(repr((side.text, side.choices, side.range)).encode()) if side else 0

    optional = zlib.crc32(repr(sorted(card.optional.items())).encode()) if card.optional else 0
    return Checksum(of(card.standard), of(card.extended), card.adult, optional)


def last_download(deck: Deck, user: User) -> Download:
    """The user's last download of the deck, or an empty, unsaved record."""
    return Download.objects.filter(deck=deck, user=user).first() or Download(deck=deck, user=user)


def record_download(*, deck: Deck, user: User, etag: str, side: str, rows: Iterable[Sides]) -> None:
    """Records a download, replacing the last one. `rows` are read only if the ETag has changed."""
    if not Download.objects.filter(deck=deck, user=user, etag=etag).exists():
        cards = {row.uid: checksum(row.as_card()) for row in rows}
        Download.objects.update_or_create(deck=deck, user=user, defaults={"etag": etag, "side": side, "cards": cards})


def record_import(*, deck: Deck, user: User, cards: Iterable[Card]) -> None:
    """Updates the download record to the imported cards, since the author may edit and import the same file again."""
    download = last_download(deck, user)
    if seen := {card.id: checksum(card) for card in cards if card.id in download.cards}:
        Download.objects.filter(pk=download.pk).update(etag="", cards=download.cards | seen)


def merge_card(*, downloaded: Checksum, stored: Card, sent: Card) -> Card:
    """A three-way merge that takes the parts edited in the file, and keeps the deck's other parts."""
    now = checksum(sent)
    return replace(
        stored if now.optional == downloaded.optional else sent,
        standard=(stored if now.standard == downloaded.standard else sent).standard,
        extended=(stored if now.extended == downloaded.extended else sent).extended,
        adult=(stored if now.adult == downloaded.adult else sent).adult,
        id=stored.id,
    )


def has_conflict(*, downloaded: Checksum, stored: Card, sent: Card) -> bool:
    """Whether some part was edited both in the deck and in the file, and differently."""
    return any(len(set(part)) == 3 for part in zip(downloaded, checksum(stored), checksum(sent), strict=True))
