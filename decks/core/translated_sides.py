"""Remembering what a wording translates, once its card's `TranslatedCard` no longer says so.

That happens when the card is translated afresh, and when its text goes to another card or another deck. `access` hides
such a wording with its original, whenever that is ruled on.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence

from django.db.models import F, Q

from decks import access, pack
from decks.core import batch_writes
from decks.models import Card, Deck, FrozenCard
from decks.models.moderation import CardRuling
from decks.models.translations import TranslatedCard, TranslatedSide


def new_rows(
    deck: int, uid: str, keys: Sequence[str], originals: Sequence[str], *, black: bool = False
) -> list[TranslatedSide]:
    """Pair a card's two side keys with its original's. A side that the original lacks goes with its Standard one."""
    return [
        TranslatedSide(deck_id=deck, key=key, uid=uid, original_key=original or originals[0], black=black)
        for key, original in zip(keys, originals, strict=True)
        if key
    ]


def whole_card_rows(
    deck: int, uid: str, keys: Sequence[str], originals: Sequence[str], *, black: bool = False
) -> list[TranslatedSide]:
    """Like `new_rows`, but a card's only side goes with both of its original's, since it may translate either."""
    both = (keys[0], keys[1] or (keys[0] if originals[1] else ""))
    return new_rows(deck, uid, both, originals, black=black)


def save(rows: Sequence[TranslatedSide]) -> None:
    for batch in batch_writes.with_pauses(batch_writes.batches(rows)):
        TranslatedSide.objects.bulk_create(batch, ignore_conflicts=True)


def confirm_ordinary(deck: Deck, cards: Sequence[pack.Card]) -> None:
    """Clear the authors' black mark from these cards' sides, which their translator says are ordinary.

    A side that translates another card, as after pairing, is cleared only if that card is ordinary too.
    """
    sides = {(card.id, key) for card in cards for key in card.keys}
    marked = TranslatedSide.objects.filter(deck=deck, key__in={key for _uid, key in sides}, black=True)
    if not (rows := list(marked)):
        return
    latest = FrozenCard.objects.filter(places__version=F("deck__latest"), deck__translations__deck=deck)
    ordinary = access.filter_adult(latest.filter(access.has_side_key(marked.values("original_key"))))
    keys = {key for two in ordinary.values_list("standard_key", "extended_key") for key in two}
    cleared = [row.pk for row in rows if (row.uid, row.key) in sides or row.original_key in keys]
    TranslatedSide.objects.filter(pk__in=cleared).update(black=False)


def carry(source: Deck, cards: Sequence[pack.Card], into: Deck) -> None:
    """Remember in `into` what these cards of `source` translate, before their text goes there or to other cards.

    An author's mark is not carried to another deck, where the copy of a black card has its own.
    """
    for batch in batch_writes.batches(cards):
        keys, rows = {card.id: card.keys for card in batch}, []
        for record in TranslatedCard.objects.filter(deck=source, uid__in=keys):
            black = record.black and into == source
            rows += whole_card_rows(into.pk, record.uid, keys[record.uid], record.keys, black=black)
        if into != source:
            earlier = TranslatedSide.objects.filter(deck=source, key__in={key for two in keys.values() for key in two})
            rows += [TranslatedSide(deck=into, key=it.key, uid=it.uid, original_key=it.original_key) for it in earlier]
        save(rows)


def tied_sides(deck: Deck, uids: Collection[str]) -> set[tuple[str, str]]:
    """Return the id and key of these cards' sides that have a tie, other than one from `inherit`."""
    in_original = Q(deck__translations__deck=deck)
    records, ties = TranslatedCard.objects.filter(in_original, uid__in=uids), TranslatedSide.objects.filter(in_original)
    rows = TranslatedSide.objects.filter(deck=deck, uid__in=uids)
    for keys in (records.values("standard_key"), records.values("extended_key"), ties.values("original_key")):
        rows = rows.exclude(original_key__in=keys)
    return set(rows.values_list("uid", "key"))


def carry_wordings(deck: Deck, wordings: Sequence[Card]) -> None:
    """Remember what these earlier wordings translate, before they become cards with ids of their own.

    A side that already has a tie was written for an earlier original than its card's record names.
    """
    for batch in batch_writes.batches(wordings):
        uids = {row.wording_of for row in batch}
        records = {record.uid: record for record in TranslatedCard.objects.filter(deck=deck, uid__in=uids)}
        tied, rows = tied_sides(deck, uids), []
        for row in batch:
            if record := records.get(row.wording_of):
                rows += whole_card_rows(deck.pk, record.uid, row.as_card().keys, record.keys, black=record.black)
        save([row for row in rows if (row.uid, row.key) not in tied])


def inherit(deck: Deck, pairs: Sequence[tuple[pack.Card, pack.Card]]) -> None:
    """Tie each card to whatever its original translates in turn, as the cards of a copied translation do."""
    in_original, rows = Q(deck__translations__deck=deck), []
    uids, keys = [card.id for card, _ in pairs], {key for _, original in pairs for key in original.keys}
    records = {record.uid: record for record in TranslatedCard.objects.filter(in_original, uid__in=uids)}
    ties = defaultdict(list)
    for tie in TranslatedSide.objects.filter(in_original, key__in=keys):
        ties[tie.key].append(tie.original_key)
    for card, original in pairs:
        if record := records.get(card.id):
            rows += whole_card_rows(deck.pk, card.id, card.keys, record.keys)
        for side in whole_card_rows(deck.pk, card.id, card.keys, original.keys):
            rows += [
                TranslatedSide(deck=deck, key=side.key, uid=card.id, original_key=key)
                for key in ties[side.original_key]
            ]
    save(rows)


def keep_rulings(deck: Deck) -> None:
    """Tie the cards that a ruling hides to their originals, so that they stay hidden if the deck is linked afresh."""
    rows = Card.objects.filter(deck=deck).kept()
    ruled = rows.filter(access.ORIGINAL_IS[CardRuling.Action.DOWN] | access.ORIGINAL_IS[CardRuling.Action.BLACK])
    carry(deck, [row.as_card() for row in ruled], deck)


def tied_to(original: Deck, cards: Q) -> Q:
    """Match the `TranslatedSide` rows that translate these cards of the original, in any of their wordings."""
    matching = Q(uid__in=Card.objects.filter(cards, deck=original).values("uid"))
    for side in ("standard_key", "extended_key"):
        matching |= Q(original_key__in=FrozenCard.objects.filter(cards, deck=original).values(side))
    return matching
