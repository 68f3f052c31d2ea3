"""Stores the cards that were written for a game, without their writers, until its host has had time to keep them."""

from collections.abc import Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from play import written_cards
from play.models import CardSet, Game, GroupCard
from play.pools import Pool
from play.rules.room.state import Party

RETENTION = timedelta(days=30)


def create(before: Party, after: Party, games: Sequence[str], pool: Pool) -> None:
    """Store the cards that a start has put into the pool. One that any of its writers withheld is left out."""
    left = {card.number for card in after.own_cards}
    dealt = [card for card in before.own_cards if card.number not in left and card.passed is not False]
    keys = {card.key for card in written_cards.from_texts(card.text for card in dealt)}
    keys -= {card.key for card in written_cards.from_texts(card.text for card in dealt if card.withheld)}
    sides = [card[0] for card in pool.cards if card[0].written and card[0].key in keys]
    if sides:
        card_set = CardSet.objects.create(texts={side.key: side.text for side in sides}, language=sides[0].language)
        Game.objects.filter(pk__in=games).update(card_set=card_set)


@transaction.atomic
def strike(*, game: str, key: str) -> None:
    """Take a card that the host has struck out of those that can be kept, and out of the group's."""
    for card_set in CardSet.objects.filter(pk__in=Game.objects.filter(pk=game).values("card_set")).select_for_update():
        card_set.texts.pop(key, None)
        card_set.save(update_fields=["texts"])
    GroupCard.objects.filter(group__circle__in=Game.objects.filter(pk=game).values("circle"), key=key).delete()


def sweep() -> None:
    """Delete the sets that are in no running game, and in none that has ended lately."""
    running = Q(ended_at=None, room__isnull=False, room__closed_at=None)
    wanted = Game.objects.filter(running | Q(ended_at__gt=timezone.now() - RETENTION), card_set=OuterRef("pk"))
    CardSet.objects.filter(~Exists(wanted)).delete()
