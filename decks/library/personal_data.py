"""Exporting and deleting a user's favourites."""

import json

from django.db import transaction
from django.db.models import F

from accounts.models import User
from decks.library import favourites
from decks.models import Deck
from decks.models.library import Favourite


def download(user: User) -> dict[str, bytes]:
    rows = favourites.for_user(user).values_list("slug", "approved__title")
    kept = [{"id": slug, "title": title} for slug, title in rows]
    return {"favourites.json": json.dumps(kept, ensure_ascii=False, indent=2).encode()}


@transaction.atomic
def forget(user: User) -> None:
    Deck.objects.filter(favourites__user=user).update(likes=F("likes") - 1)
    Favourite.objects.filter(user=user).delete()
