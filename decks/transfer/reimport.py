"""Recognising a re-imported export: which deck it came from, and which side of the cards it holds."""

from dataclasses import replace

from django.db.models import Count, Q

from accounts.models import User
from decks import access
from decks.cards.merging import Checksum
from decks.formats.import_result import ImportResult
from decks.formats.rows import CardPart
from decks.models import Card, Deck
from decks.models.uploads import Download
from decks.transfer import download_records
from decks.transfer.exporting import SideChoice

SAMPLE_CARDS = 200
# Shorter ids, such as row numbers, also occur in unrelated lists.
MIN_DISTINCT_ID_LENGTH = 6
EXTENDED_PARTS = frozenset(part for part in CardPart if part.startswith(CardPart.EXTENDED))


def find_source_deck(reading: ImportResult, user: User) -> Deck | None:
    """The user's deck that the file probably came from. It must share over half of its own cards or of the file's."""
    cards = reading.pack.cards[:SAMPLE_CARDS]
    ids = [card.id for card in cards if card.id in reading.identified and len(card.id) >= MIN_DISTINCT_ID_LENGTH]
    keys = [card.standard.key for card in cards]
    decks = access.authored_decks(user)
    shared = Card.objects.filter(deck__in=decks).kept().order_by()
    shared = shared.filter(Q(uid__in=ids) | Q(standard_key__in=keys) | Q(extended_key__in=keys))
    counts: dict[int, int] = dict(shared.values_list("deck").annotate(Count("pk")))
    found = [deck for deck in decks.filter(pk__in=counts) if counts[deck.pk] * 2 > min(len(cards), deck.draft_cards)]
    # A fork has the same cards as its original, so a tie goes to a deck that the user has downloaded.
    downloaded = set(Download.objects.filter(user=user).values_list("deck", flat=True))
    return max(found, key=lambda deck: (counts[deck.pk], deck.pk in downloaded, deck.edited_at), default=None)


def has_one_unnamed_side(reading: ImportResult) -> bool:
    """Whether the file has one side per card and does not say which.

    A one-sided table puts either side under `standard`.
    """
    cards = reading.pack.cards
    return bool(cards) and CardPart.STANDARD in reading.parts and not any(card.extended for card in cards)


def detect_side(reading: ImportResult, deck: Deck, user: User) -> SideChoice:
    """Which of the deck's sides a file holds, judged by its texts or else by the user's last download."""
    if not has_one_unnamed_side(reading):
        return "both"
    stored = list(Card.objects.filter(deck=deck).kept().values_list("standard_key", "extended_key"))
    keys = {card.standard.key for card in reading.pack.cards}
    fronts, backs = sum(front in keys for front, _ in stored), sum(back in keys for _, back in stored)
    if backs > fronts:
        return "extended"
    if CardPart.EXTENDED not in reading.parts:
        return "standard"
    download = download_records.last_download(deck, user)
    if download.side == "extended" and not fronts:
        return "extended"
    # Clearing a deck's only Extended side is an ordinary edit, where clearing many is more likely a one-sided export.
    downloaded_backs = sum(bool(Checksum(*parts).extended) for parts in download.cards.values())
    return "both" if download.side == "both" and downloaded_backs == 1 else "standard"


def restrict_to_side(reading: ImportResult, side: SideChoice) -> ImportResult:
    """The import result of a one-sided file, marked as holding only the parts of `side`."""
    if side == "both" or not has_one_unnamed_side(reading):
        return reading
    parts = reading.parts - EXTENDED_PARTS
    if side == "extended":
        parts = frozenset(CardPart(part.replace(CardPart.STANDARD, CardPart.EXTENDED)) for part in parts)
    return replace(reading, parts=parts)
