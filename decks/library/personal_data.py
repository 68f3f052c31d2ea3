"""Exporting and deleting a user's favourites and collections."""

import json

from django.db import transaction
from django.db.models import F

from accounts.models import User
from decks.library import collections, favourites
from decks.models import Deck
from decks.models.library import Favourite


def download(user: User) -> dict[str, bytes]:
    rows = favourites.for_user(user).values_list("slug", "approved__title")
    kept = [{"id": slug, "title": title} for slug, title in rows]
    lists = [
        {"title": shown.title, "description": shown.description, "decks": [deck.slug for deck in shown.decks]}
        for shown in collections.summaries(user, collections.own_collections(user))
    ]
    files = {"favourites.json": kept} | ({"collections.json": lists} if lists else {})
    return {name: json.dumps(value, ensure_ascii=False, indent=2).encode() for name, value in files.items()}


@transaction.atomic
def forget(user: User) -> None:
    Deck.objects.filter(favourites__user=user).update(likes=F("likes") - 1)
    Favourite.objects.filter(user=user).delete()
    user.collections.all().delete()
