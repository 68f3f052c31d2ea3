"""Keeping the cards that players wrote, in a deck or for a group. Doing any of it twice keeps them once."""

import contextlib

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts.models import User
from decks import access, pack, publishing
from decks.drafts import authoring
from decks.errors import Refused
from decks.models import Card, Deck
from play import written_cards
from play.live.db_threads import DatabaseUnavailable
from play.live.live_room import RoomClosed
from play.models import CardSet, Game, Group, GroupCard
from play.rooms import gateway, groups
from play.written_cards import Written

MAX_GROUP_CARDS = 1_000


def keepable(game: Game) -> list[Written]:
    """The cards that can be kept. Those written for a game with black cards may be for adults, so they are black."""
    texts = game.card_set.texts if game.card_set else {}
    return written_cards.allowed([Written(key, text, game.black) for key, text in sorted(texts.items())], adult=True)


def is_still_played(game: Game) -> bool:
    """Whether another table is playing with the cards, which are secret until it has finished."""
    running = Game.objects.filter(ended_at=None, room__isnull=False, room__closed_at=None)
    return bool(game.card_set_id) and running.filter(card_set=game.card_set_id).exists()


def cards_to_keep(game: Game) -> list[Written]:
    if is_still_played(game):
        raise Refused(_("A table is still playing with these cards. Keep them once every table has finished."))
    if not (cards := keepable(game)):
        raise Refused(_("This game has no cards to keep."))
    return cards


def as_deck_card(card: Written) -> pack.Card:
    # Its id follows from its wording, so that two requests at once write the same card.
    return pack.Card(pack.Side(card.text), adult=card.black, id=f"k{card.key[:11]}")


def decks_for(user: User, game: Game) -> QuerySet[Deck]:
    """The decks that the user could add this game's cards to."""
    return access.authored_decks(user).filter(access.ACTIVE, kind=game.kind).order_by("title", "pk")


def group_for(user: User, game: Game) -> Group | None:
    return groups.hosted_by(user).filter(circle=game.circle).first()


@transaction.atomic
def keep_in_new_deck(*, game: Game, owner: User, title: str) -> Deck:
    """Make a private deck of the cards, ready to play, or return the one that was made of them already."""
    cards = tuple(map(as_deck_card, cards_to_keep(game)))
    card_set = CardSet.objects.select_for_update().get(pk=game.card_set_id or 0)
    if deck := access.authored_decks(owner).filter(pk=card_set.deck_id or 0).first():
        return deck
    deck = authoring.create_deck(owner=owner, pack=pack.Pack(title, pack.Kind(game.kind), cards, card_set.language))
    publishing.publish(deck=deck, by=owner)
    card_set.deck = deck
    card_set.save(update_fields=["deck"])
    return deck


def keep_in_deck(*, game: Game, deck: Deck) -> int:
    """Add the cards that the deck lacks to its working copy, and return how many."""
    rows = Card.objects.filter(deck=deck).kept().values_list("uid", "standard_key", "extended_key")
    present = {name for row in rows for name in row}
    cards = [
        card for card in map(as_deck_card, cards_to_keep(game)) if present.isdisjoint((card.id, card.standard.key))
    ]
    return authoring.merge_cards(deck=deck, cards=cards)[0] if cards else 0


def keep_for_group(*, game: Game, group: Group) -> int:
    """Add the cards that the group lacks, and return how many."""
    with transaction.atomic():
        Group.objects.select_for_update().filter(pk=group.pk).exists()
        present = set(group.cards.values_list("kind", "key"))
        cards = [card for card in cards_to_keep(game) if (game.kind, card.key) not in present]
        if len(present) + len(cards) > MAX_GROUP_CARDS:
            raise Refused(_("A group keeps at most 1,000 cards. Remove some, or keep these in a deck."))
        GroupCard.objects.bulk_create(GroupCard(group=group, kind=game.kind, **card._asdict()) for card in cards)
    recount_open_room(group)
    return len(cards)


def remove_from_group(*, group: Group, kind: str, key: str) -> None:
    group.cards.filter(kind=pack.tidy(kind), key=pack.tidy(key)).delete()
    recount_open_room(group)


def recount_open_room(group: Group) -> None:
    if code := groups.open_room_code(group):
        with contextlib.suppress(RoomClosed, DatabaseUnavailable):
            gateway.recount_cards(code)
