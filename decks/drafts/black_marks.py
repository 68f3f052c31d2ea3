"""Marking a card black in published versions when an author marks it black in the working copy.

A `BlackMark` is created as soon as the card is black in the working copy, and stays if that card is deleted. It is
removed only when the card is published again as not black. `access` applies the marks.
"""

from collections.abc import Collection

from django.db.models import Q, QuerySet

from decks import access
from decks.core import translated_cards, working_copy
from decks.library import listing
from decks.models import Card, Deck, FrozenCard, Version
from decks.models.moderation import BlackMark


def matches_any(black: QuerySet[Card]) -> Q:
    """Match the cards that share a side's wording with one of these, or are an earlier wording of one."""
    fronts, backs = black.values("standard_key"), black.exclude(extended_key="").values("extended_key")
    return access.has_side_key(fronts) | access.has_side_key(backs) | Q(uid__in=black.values("uid"))


def black_cards(deck: Deck) -> QuerySet[Card]:
    return working_copy.current_rows(deck).filter(adult=True, deleted_at=None)


def add(deck: Deck, uids: Collection[str] | None = None) -> None:
    """Mark the published copies of the working copy's black cards. `uids` limits the search to those cards."""
    if uids is not None and not uids:
        return
    with working_copy.locked(deck):
        black = black_cards(deck) if uids is None else black_cards(deck).filter(uid__in=uids)
        if not black.exists():
            return
        unmarked = FrozenCard.objects.filter(matches_any(black), deck=deck, adult=False, black_mark=None)
        if ids := list(unmarked.values_list("pk", flat=True)):
            BlackMark.objects.bulk_create(BlackMark(deck=deck, card_id=pk) for pk in ids)
            listing.refresh(deck)
        for translation in translated_cards.mark_black(deck, matches_any(black)):
            listing.refresh(translation)


def update_on_publish(version: Version) -> None:
    """Remove the marks from cards that this version publishes as not black, and add any that are missing."""
    deck = version.deck
    working_copy.assert_locked(deck)  # so the marks change in the commit that makes the version readable
    not_black = FrozenCard.objects.filter(places__version=version).exclude(matches_any(black_cards(deck)))
    marks = BlackMark.objects.filter(deck=deck)
    if marks.exists() and marks.filter(card__in=not_black).delete()[0]:
        listing.refresh(deck)
    add(deck)
