"""A user's favourite decks. Each favourite counts as one like."""

from django.db import transaction
from django.db.models import F, QuerySet

from accounts.models import User
from decks import access
from decks.models import Deck
from decks.models.library import Favourite


def for_user(user: User) -> QuerySet[Deck]:
    """Return the user's favourites that are still listed, so that a favourite never reveals a replaced link."""
    return access.listed_decks().filter(favourites__user=user).order_by("-favourites__pk")


@transaction.atomic
def add(*, user: User, deck: Deck) -> None:
    if Favourite.objects.get_or_create(user=user, deck=deck)[1]:
        Deck.objects.filter(pk=deck.pk).update(likes=F("likes") + 1)


@transaction.atomic
def remove(*, user: User, deck: Deck) -> None:
    if Favourite.objects.filter(user=user, deck=deck).delete()[0]:
        Deck.objects.filter(pk=deck.pk).update(likes=F("likes") - 1)
