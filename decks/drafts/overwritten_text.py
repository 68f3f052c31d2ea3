"""Keeping unpublished text that a write would overwrite, so that its authors can restore it for 30 days.

A card's earlier wording is stored as a deleted card whose `wording_of` is the card's id. A deck's title, description
and tags are stored as `EarlierDetails`. Text that is in a published version is not stored again.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from decks import access, pack
from decks.cards import cells
from decks.core import batch_writes, working_copy
from decks.models import Card, Deck, FrozenCard, VersionCard
from decks.models.deck import EarlierDetails

DETAIL_FIELDS = ("title", "description", "tags")
MAX_EARLIER_DETAILS = 100

SideText = tuple[str, str]  # a question, and its choices or range


def texts_in_cells(card: Mapping[str, str]) -> set[SideText]:
    """Return the texts in a card's cells: each question alone, and again with its choices or range."""
    return {(card[side], extra) for side in cells.SIDES if card[side] for extra in ("", card[f"{side}_extra"])}


def texts_in_cards(cards: Iterable[pack.Card]) -> set[SideText]:
    return {text for card in cards for text in texts_in_cells(cells.from_card(card))}


def rows_losing_unpublished_text(deck: Deck, dropped: Sequence[tuple[Card, set[SideText]]]) -> list[Card]:
    """Return the rows that would lose a text which is in no version. Each comes paired with the texts it loses."""
    dropped = [(row, texts) for row, texts in dropped if texts]
    in_a_version = Exists(VersionCard.objects.filter(card=OuterRef("pk"), version__number__isnull=False))
    published: set[SideText] = set()
    for batch in batch_writes.batches(dropped):
        keys = {key for row, _texts in batch for key in (row.standard_key, row.extended_key) if key}
        frozen = FrozenCard.objects.filter(Q(standard_key__in=keys) | Q(extended_key__in=keys), in_a_version, deck=deck)
        published |= texts_in_cards(row.as_card() for row in frozen)
    return [row for row, texts in dropped if texts - published]


def overwritten_rows(deck: Deck, rows: Iterable[Card], cards: Sequence[pack.Card]) -> list[Card]:
    """Return the rows that would lose unpublished text if `cards` overwrote those with the same ids."""
    incoming = {card.id: card for card in cards}
    changed = [(row, old) for row in rows if row.uid in incoming and (old := row.as_card()) != incoming[row.uid]]
    staying = texts_in_cards(cards) if changed else set()
    return rows_losing_unpublished_text(deck, [(row, texts_in_cards([old]) - staying) for row, old in changed])


def earlier_wordings(deck: Deck, rows: Iterable[Card], cards: Iterable[pack.Card]) -> list[Card]:
    """Return unsaved copies of the rows as deleted cards. Each is black if it or its replacement is."""
    now, black = timezone.now(), {card.id for card in cards if card.adult}
    copies = []
    for row in rows:
        copy = working_copy.new_row(deck, row.as_card(black=row.uid in black), row.position)
        copy.uid, copy.wording_of, copy.deleted_at = pack.new_id(), row.uid, now
        copies.append(copy)
    return copies


def rows_missing_from(deck: Deck, rows: Iterable[Card], cards: Sequence[pack.Card]) -> list[Card]:
    """Return the rows with unpublished text that `cards` lack, whether they overwrite those rows or omit them."""
    staying = texts_in_cards(cards)
    return rows_losing_unpublished_text(deck, [(row, texts_in_cards([row.as_card()]) - staying) for row in rows])


def hidden_ids(deck: Deck, *, adult: bool) -> QuerySet[Card, str]:
    """Return the ids of the black cards, deleted ones too, that this author cannot see."""
    rows = Card.objects.filter(deck=deck).current()
    return rows.exclude(pk__in=access.filter_adult(rows, adult=adult).values("pk")).values_list("uid", flat=True)


def deleted_cards(deck: Deck, *, adult: bool) -> QuerySet[Card]:
    """Return the deleted cards and earlier wordings that an author sees. A hidden card's wordings are hidden too."""
    rows = Card.objects.filter(deck=deck).deleted().exclude(wording_of__in=hidden_ids(deck, adult=adult))
    return access.with_taken_down(rows, adult=adult)


def details_to_keep(deck: Deck, columns: Mapping[str, Any]) -> list[str]:
    """Return the names of the details that would lose unpublished text if the deck were given these columns."""
    dropped = [name for name in DETAIL_FIELDS if name in columns and getattr(deck, name) not in ("", [], columns[name])]
    if "tags" in dropped and set(deck.tags) <= set(columns["tags"]):
        dropped.remove("tags")
    versions = deck.versions.filter(number__isnull=False)
    return [name for name in dropped if getattr(deck, name) not in versions.values_list(name, flat=True)]


def keep_details(deck: Deck, columns: Mapping[str, Any]) -> None:
    """Store the unpublished details that these columns would overwrite."""
    working_copy.assert_locked(deck)
    if names := details_to_keep(deck, columns):
        EarlierDetails.objects.create(deck=deck, **{name: getattr(deck, name) for name in names})
        surplus = list(deck.earlier_details.values_list("pk", flat=True)[MAX_EARLIER_DETAILS:])
        EarlierDetails.objects.filter(pk__in=surplus).delete()
