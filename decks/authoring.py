"""Changing a working copy."""

from django.db import transaction

from accounts.models import User
from decks.models import Card, Deck
from decks.models.columns import card_columns, detail_columns
from decks.pack import Pack


@transaction.atomic
def create_deck(*, owner: User | None, pack: Pack) -> Deck:
    """A private deck whose working copy is the pack."""
    credits = [name for name in pack.authors if not owner or name != owner.username]
    deck = Deck.objects.create(owner=owner, credits=credits, **detail_columns(pack))
    rows = [Card(deck=deck, position=place, **card_columns(card)) for place, card in enumerate(pack.cards)]
    Card.objects.bulk_create(rows, batch_size=500)
    return deck


def draft_of(deck: Deck) -> Pack:
    """The whole working copy, black cards included."""
    cards = tuple(row.as_card() for row in Card.objects.filter(deck=deck).kept())
    return deck.as_pack(cards, authors=tuple(deck.credits))
