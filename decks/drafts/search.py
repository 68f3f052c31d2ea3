"""Searching all of an author's working copies."""

from collections import defaultdict
from dataclasses import dataclass

from django.db.models import QuerySet

from decks import access
from decks.cards.tokenizer import normalize
from decks.drafts import filters
from decks.models import Card, Deck

CARDS_PER_DECK = 5


@dataclass(frozen=True, slots=True)
class DeckMatches:
    deck: Deck
    count: int
    cards: list[Card]  # the first few


def matching_decks(decks: QuerySet[Deck], query: str) -> QuerySet[Deck]:
    """Filter to the decks that have every word of the query in their title, description or tags."""
    words, found = normalize(query).split(), []
    for pk, title, description, tags in decks.values_list("pk", "title", "description", "tags"):
        text = normalize(" ".join([title, description, *tags]))
        if all(word in text for word in words):
            found.append(pk)
    return decks.filter(pk__in=found)


def matching_cards(decks: QuerySet[Deck], query: str, *, adult: bool) -> list[DeckMatches]:
    """Return the cards that this author sees and that match the query, by deck, in the order of `decks`."""
    rows = access.with_taken_down(Card.objects.filter(deck__in=decks.values("pk")).kept(), adult=adult)
    ids: defaultdict[int, list[int]] = defaultdict(list)
    for deck_id, pk in filters.matching_values(rows, query, "deck", "pk"):
        ids[deck_id].append(pk)
    shown: defaultdict[int, list[Card]] = defaultdict(list)
    for row in rows.filter(pk__in=[pk for found in ids.values() for pk in found[:CARDS_PER_DECK]]):
        shown[row.deck_id].append(row)
    return [DeckMatches(deck, len(ids[deck.pk]), shown[deck.pk]) for deck in decks.filter(pk__in=ids)]
