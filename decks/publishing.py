"""Freezing a working copy as a version, and choosing who sees it."""

import hashlib
import json

from django.db import transaction
from django.db.models import Max
from django.utils.translation import gettext as _

from accounts.models import User
from decks import authoring, listing, review
from decks.errors import Refused
from decks.models import Deck, FrozenCard, Version, VersionCard, Visibility
from decks.models.columns import card_columns, detail_columns


@transaction.atomic
def publish(*, deck: Deck, by: User | None, note: str = "") -> Version:
    """Freeze the working copy. A public deck shows its last approved version until this one passes review."""
    Deck.objects.select_for_update().get(pk=deck.pk)
    draft = authoring.draft_of(deck)
    if not draft.cards:
        raise Refused(_("Add a card before you publish."))
    number = (deck.versions.aggregate(last=Max("number"))["last"] or 0) + 1
    authors = [deck.owner.username, *draft.authors] if deck.owner else list(draft.authors)
    version = Version.objects.create(
        deck=deck, number=number, note=note, authors=authors, published_by=by, **detail_columns(draft)
    )
    wordings = {
        hashlib.blake2b(json.dumps(columns).encode(), digest_size=16).hexdigest(): columns
        for columns in map(card_columns, draft.cards)
    }
    rows = [FrozenCard(deck=deck, digest=digest, **columns) for digest, columns in wordings.items()]
    FrozenCard.objects.bulk_create(rows, batch_size=500, ignore_conflicts=True)
    ids = dict(FrozenCard.objects.filter(deck=deck).values_list("digest", "id"))
    places = [VersionCard(version=version, card_id=ids[digest], position=at) for at, digest in enumerate(wordings)]
    VersionCard.objects.bulk_create(places, batch_size=500)
    deck.latest = version
    deck.save(update_fields=["latest"])
    review.reconsider(deck=deck, by=by)
    return version


@transaction.atomic
def set_visibility(*, deck: Deck, by: User | None, visibility: Visibility) -> None:
    deck.visibility = visibility
    deck.save(update_fields=["visibility"])
    review.reconsider(deck=deck, by=by)
    listing.refresh(deck)
