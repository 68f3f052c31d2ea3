"""Joining one-sided cards two by two, as the Standard and Extended sides of one card."""

from collections.abc import Collection
from dataclasses import replace

from django.utils.text import Truncator
from django.utils.translation import gettext as _

from decks import access, pack
from decks.core import translated_sides
from decks.drafts import tagging, undoable_edits
from decks.drafts.undoable_edits import CardChanges, Undoable
from decks.errors import Refused
from decks.models import Deck


def joined(front: pack.Card, back: pack.Card) -> pack.Card:
    """`front` with `back` as its Extended side. It has the tags and sources of both, and is black if either is."""
    sources = "; ".join(dict.fromkeys(filter(None, (front.source, back.source))))
    source = Truncator(sources).chars(pack.MAX_SOURCE, truncate="…")
    card = replace(front, extended=back.standard, adult=front.adult or back.adult, source=source)
    return tagging.with_tags(card, [*front.tags, *back.tags])


def pair(
    *, deck: Deck, uids: Collection[str], adult: bool, halves: bool = False, undoable: Undoable | None = None
) -> int:
    """Pair the one-sided cards among these, in the deck's order, and return the number of pairs.

    Each card takes the next as its Extended side or, with `halves`, the first half takes the second. An odd one out,
    and cards that are taken down, stay as they are.
    """
    rows = access.playtest_cards(deck, adult=adult).filter(uid__in=uids, extended="")

    def plan() -> CardChanges:
        cards = [row.as_card() for row in rows.all()]
        if not (half := len(cards) // 2):
            raise Refused(_("Tick at least two cards that have no Extended side."))
        fronts, backs = (cards[:half], cards[-half:]) if halves else (cards[: 2 * half : 2], cards[1::2])
        return CardChanges(list(map(joined, fronts, backs)), [card.id for card in backs])

    translated_sides.carry(deck, access.as_cards(rows.all()), deck)
    return undoable_edits.apply(deck=deck, plan=plan, size=len(uids), undoable=undoable) // 2
