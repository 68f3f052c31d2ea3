"""Recording what an author last downloaded of a deck, so that importing that file back undoes no later edit."""

from collections.abc import Iterable

from accounts.models import User
from decks.cards.merging import checksum
from decks.models import Deck
from decks.models.columns import Sides
from decks.models.uploads import Download
from decks.pack import Card


def last_download(deck: Deck, user: User) -> Download:
    """The user's last download of the deck, or an empty, unsaved record."""
    return Download.objects.filter(deck=deck, user=user).first() or Download(deck=deck, user=user)


def record_download(*, deck: Deck, user: User, etag: str, side: str, rows: Iterable[Sides]) -> None:
    """Records a download, replacing the last one. `rows` are read only if the ETag has changed."""
    if not Download.objects.filter(deck=deck, user=user, etag=etag).exists():
        cards = {row.uid: checksum(row.as_card()) for row in rows}
        Download.objects.update_or_create(deck=deck, user=user, defaults={"etag": etag, "side": side, "cards": cards})


def record_sheet(*, deck: Deck, user: User, cards: Iterable[Card]) -> None:
    """Records a download of a translation's two-language sheet, replacing the last download."""
    columns = {"etag": "", "side": "both", "cards": {card.id: checksum(card) for card in cards}}
    Download.objects.update_or_create(deck=deck, user=user, defaults=columns)


def record_import(*, deck: Deck, user: User, cards: Iterable[Card]) -> None:
    """Updates the download record to the imported cards, since the author may edit and import the same file again."""
    download = last_download(deck, user)
    if seen := {card.id: checksum(card) for card in cards if card.id in download.cards}:
        Download.objects.filter(pk=download.pk).update(etag="", cards=download.cards | seen)
