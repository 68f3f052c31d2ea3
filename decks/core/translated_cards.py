"""Recording which wording of its original each card of a translation translates."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from django.db.models import Max, Q, QuerySet

from accounts.request_types import Visitor
from decks import access, pack
from decks.cards import cells
from decks.core import batch_writes, translated_sides
from decks.models import Card, Deck, FrozenCard, Version
from decks.models.collaboration import Suggestion
from decks.models.moderation import CardRuling
from decks.models.translations import TranslatedCard, TranslatedSide


def digest(value: object) -> str:
    return hashlib.blake2b(json.dumps(value).encode(), digest_size=16).hexdigest()


def wording(card: pack.Card) -> str:
    """Return a digest of what a card asks. Digests are stored, so never change how it is worked out."""
    return digest([(side.text, side.choices, side.range) for side in card.sides])


def same_shape(card: pack.Card, original: pack.Card) -> bool:
    """Whether the two have as many sides, and as many choices on each, so that one can stand for the other."""
    return [len(side.choices) for side in card.sides] == [len(side.choices) for side in original.sides]


def was_written_for(card: pack.Card, original: pack.Card, row: TranslatedCard | None) -> bool:
    return row is not None and row.wording == wording(original) and wording(card) not in row.outdated


def is_current(card: pack.Card, original: pack.Card, row: TranslatedCard | None) -> bool:
    """Whether `card` translates all of the original as it reads here."""
    return was_written_for(card, original, row) and same_shape(card, original)


def rows_by_id(deck: Deck) -> dict[str, TranslatedCard]:
    return {row.uid: row for row in TranslatedCard.objects.filter(deck=deck)}


def original_cards(
    user: Visitor, original: Deck, *, adult: bool, uids: Sequence[str] | None = None
) -> dict[str, pack.Card]:
    """Return the cards that this user translates from, by id.

    They are those of the version that the user sees or, for an author who has never published, the working copy. A
    card is `adult` only if its authors marked it so, or those of a card that it translates in turn.
    """
    rows: QuerySet[Any]
    if version := access.shown_version(user, original):
        rows = access.version_cards(version, adult=adult)
    elif access.is_author(user, original):
        rows = access.playtest_cards(original, adult=adult)
    else:
        return {}
    rows = rows if uids is None else rows.filter(uid__in=uids)
    return {row.uid: row.as_card(black=row.marked) for row in with_marks(rows)}


def with_marks(rows: QuerySet[Any]) -> QuerySet[Any]:
    marked: QuerySet[Any] = rows.annotate(marked=access.as_boolean(access.is_black_by_authors(rows)))
    return marked


def new_row(deck: Deck, original: pack.Card, **columns: Any) -> TranslatedCard:
    return TranslatedCard(
        deck=deck,
        uid=original.id,
        cells=cells.from_card(replace(original, adult=False)),
        standard_key=original.keys[0],
        extended_key=original.keys[1],
        black=original.adult,
        **columns,
    )


def record_unchecked(deck: Deck, originals: Sequence[pack.Card]) -> None:
    """Record these originals for the cards that have none, without vouching for the translations.

    Such a card is hidden with its original, and is marked as changed until its translator has looked at it.
    """
    for batch in batch_writes.with_pauses(batch_writes.batches(originals)):
        TranslatedCard.objects.bulk_create([new_row(deck, original) for original in batch], ignore_conflicts=True)


def record_strays(deck: Deck) -> None:
    """Record the originals of cards that came into a translation in some other way, such as through the API."""
    if deck.owner and (original := Deck.objects.filter(translations__deck=deck).first()):
        recorded = TranslatedCard.objects.filter(deck=deck).values("uid")
        strays = {row.uid: row.as_card() for row in Card.objects.filter(deck=deck).kept().exclude(uid__in=recorded)}
        if strays and access.original_of(deck.owner, deck):
            originals = original_cards(deck.owner, original, adult=True)
            record_unchecked(deck, [card for uid, card in originals.items() if uid in strays])
            if version := access.shown_version(deck.owner, original):
                tie_to_taken_down(deck, strays, version)


def tie_to_taken_down(deck: Deck, cards: Mapping[str, pack.Card], version: Version) -> None:
    """Tie cards to the version's taken-down ones with their ids. A record would hold a text that nobody may read."""
    published, rows = access.all_version_cards(version), []
    for down in with_marks(published).filter(access.is_ruled(published, CardRuling.Action.DOWN)):
        if card := cards.get(down.uid):
            keys = down.as_card().keys
            rows += translated_sides.whole_card_rows(deck.pk, card.id, card.keys, keys, black=down.marked)
    translated_sides.save(rows)


def tie_to_seen(
    deck: Deck, original: Deck, cards: Mapping[str, pack.Card], seen: Mapping[str, str], had: Container[tuple[str, str]]
) -> None:
    """Tie cards to the earlier wordings of their originals that their translator was looking at. Both are by id.

    `had` has the id and key of each side from before the save, which is left alone. A wording that was published both
    black and ordinary counts as it was published last.
    """
    published, rows = FrozenCard.objects.filter(deck=original, uid__in=cards), []
    for frozen in with_marks(published).alias(last=Max("places__version__number", default=0)).order_by("-last"):
        if wording(earlier := frozen.as_card(black=frozen.marked)) == seen[earlier.id]:
            keys = cards[earlier.id].keys
            rows += translated_sides.whole_card_rows(deck.pk, earlier.id, keys, earlier.keys, black=earlier.adult)
    translated_sides.save([row for row in rows if (row.uid, row.key) not in had])


def record(deck: Deck, pairs: Iterable[tuple[pack.Card, pack.Card]]) -> None:
    """Record that each of the deck's cards translates the original beside it."""
    for batch in batch_writes.with_pauses(batch_writes.batches(list(pairs))):
        record_batch(deck, batch)


def earlier_sides(
    old: TranslatedCard, wordings: Iterable[pack.Card], card: pack.Card, original: pack.Card, tied: set[str]
) -> list[TranslatedSide]:
    """Tie the sides that were written for `old` to it, before the record of `card` and `original` replaces it.

    A tie reaches every card with that side, so a side that the new record still covers gets its first only when it
    leaves the card. The wordings that hold it may be outdated by then. `tied` has the keys that have a tie.
    """
    current = translated_sides.new_rows(old.deck_id, old.uid, card.keys, original.keys)
    covered = {(row.key, row.original_key) for row in current if row.key not in tied}
    rows: list[TranslatedSide] = []
    for each in wordings:
        sides = translated_sides.new_rows(old.deck_id, old.uid, each.keys, old.keys, black=old.black)
        if wording(each) in old.outdated:
            rows += [row for row in sides if row.key not in tied and row.key not in card.keys]
        elif wording(each) != wording(card):
            rows += [row for row in sides if (row.key, row.original_key) not in covered]
    return rows


def record_batch(deck: Deck, pairs: Sequence[tuple[pack.Card, pack.Card]]) -> None:
    uids = [card.id for card, _original in pairs]
    known = {row.uid: row for row in TranslatedCard.objects.filter(deck=deck, uid__in=uids)}
    published, unpublished, tied = defaultdict(list), defaultdict(list), defaultdict(set)
    for frozen in FrozenCard.objects.filter(deck=deck, uid__in=known):
        published[frozen.uid].append(frozen.as_card())
    for earlier in Card.objects.filter(deck=deck, wording_of__in=known):
        unpublished[earlier.wording_of].append(earlier.as_card())
    for suggestion in Suggestion.objects.filter(deck=deck, uid__in=known):
        unpublished[suggestion.uid].append(suggestion.as_card())
    for uid, key in translated_sides.tied_sides(deck, known):
        tied[uid].add(key)
    rows, sides = [], []
    for card, original in pairs:
        old = known.get(card.id)
        outdated = set(old.outdated if old else ())
        if old and old.wording != wording(original):
            outdated.update(map(wording, published[card.id]))
            sides += earlier_sides(old, published[card.id] + unpublished[card.id], card, original, tied[card.id])
        rows.append(new_row(deck, original, wording=wording(original), outdated=sorted(outdated - {wording(card)})))
    translated_sides.save(sides)
    translated_sides.inherit(deck, pairs)
    translated_sides.confirm_ordinary(deck, [card for card, original in pairs if not original.adult])
    columns = ["cells", "wording", "standard_key", "extended_key", "black", "outdated"]
    TranslatedCard.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=["deck", "uid"], update_fields=columns
    )


def mark_black(original: Deck, matching: Q) -> list[Deck]:
    """Mark the translations of the original's `matching` cards as black. Return the decks that this changes."""
    changed: set[Deck] = set()
    for model, condition in (
        (TranslatedCard, matching),
        (TranslatedSide, translated_sides.tied_to(original, matching)),
    ):
        rows = model.objects.filter(condition, deck__translation__original=original, black=False)
        if decks := list(Deck.objects.filter(pk__in=rows.values("deck"))):
            rows.update(black=True)
            changed.update(decks)
    return sorted(changed, key=lambda deck: deck.pk)
