"""Publishing a working copy as a version, restoring a version, and setting a deck's visibility."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from django.db import transaction
from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from decks import access, pack, signals
from decks.core import (
    batch_writes,
    licensing,
    quotas,
    source_notices,
    translated_cards,
    translation_notices,
    working_copy,
)
from decks.drafts import authoring, black_marks
from decks.errors import Refused, Stale
from decks.library import listing
from decks.models import Card, Deck, FrozenCard, Version, VersionCard, Visibility
from decks.models.columns import CARD_COLUMNS, detail_columns
from decks.models.deck import new_slug
from decks.models.library import FormerLink
from decks.moderation import review

MAX_VERSION_NOTE_LENGTH = 300
VERSION_CARD_BYTES = 16  # what one VersionCard row counts for in the storage quota
ALWAYS_HASHED = frozenset(
    {"uid", "adult"} | {side + part for side in ("standard", "extended") for part in ("", "_choices", "_range", "_key")}
)


def publish(
    *,
    deck: Deck,
    by: User | None,
    note: str = "",
    visibility: Visibility | None = None,
    in_commit: Callable[[Version], None] = lambda version: None,
) -> Version:
    """Freeze the working copy. A public deck shows its last approved version until this one passes review.

    A `visibility` takes effect in the same commit, so that no older version is ever shown under it. `in_commit` is
    called inside that commit, and undoes it if it raises.
    """
    note = pack.tidy_within_limit(note, MAX_VERSION_NOTE_LENGTH, "note")
    translated_cards.record_strays(deck)
    for _attempt in range(working_copy.MAX_ATTEMPTS):
        with working_copy.locked(deck):
            access.check_active(deck)
            if not deck.draft_cards:
                raise Refused(_("Add a card before you publish."))
            authors = list(dict.fromkeys([*licensing.author_names(deck), *deck.credits]))
            details = detail_columns(deck.as_pack())
            version = Version.objects.create(
                deck=deck, revision=deck.revision, note=note, authors=authors, published_by=by, **details
            )
        try:
            size = freeze_cards(version)
            with transaction.atomic():
                if size is not None and make_latest(version, size, by, visibility):
                    in_commit(version)
                    return version
        except BaseException:
            working_copy.discard_version(version)
            raise
        working_copy.discard_version(version)
    raise Stale


def card_digest(columns: dict[str, Any]) -> str:
    """A hash of a card's columns, by which versions share one FrozenCard.

    Digests are stored. Any column beyond `ALWAYS_HASHED` counts only when filled, so that adding one changes none.
    """
    hashed = {name: value for name, value in columns.items() if value or name in ALWAYS_HASHED}
    return hashlib.blake2b(json.dumps(hashed, sort_keys=True).encode(), digest_size=16).hexdigest()


def freeze_cards(version: Version) -> int | None:
    """Copy the working copy's cards into the version, and return the bytes that this adds.

    Returns None if the working copy has since been emptied or has changed its kind.
    """
    deck = version.deck
    # One query, so the cards are those of one moment even while somebody types.
    rows = Card.objects.filter(deck=deck, deck__kind=version.kind).kept().values("size", *CARD_COLUMNS)
    wordings: dict[str, tuple[dict[str, Any], int]] = {}
    for row in batch_writes.read_with_pauses(rows):
        size: int = row.pop("size")
        wordings[card_digest(row)] = row, size
    if not wordings:
        return None
    frozen = FrozenCard.objects.filter(deck=deck).values_list("digest", "id")
    ids: dict[str, int] = {}
    for batch in batch_writes.batches(list(wordings)):
        ids.update(frozen.filter(digest__in=batch))
    # Sorted, so that two publishers insert in the same order and cannot deadlock.
    new = sorted(wordings.keys() - ids.keys())
    details = "".join([version.title, version.description, version.note, *version.tags, *version.authors])
    size = len(details.encode()) + VERSION_CARD_BYTES * len(wordings) + sum(wordings[key][1] for key in new)
    with transaction.atomic():
        quotas.check_storage(deck.owner, size)
    for batch in batch_writes.with_pauses(batch_writes.batches(new)):
        cards = [FrozenCard(deck=deck, digest=key, **wordings[key][0]) for key in batch]
        FrozenCard.objects.bulk_create(cards, ignore_conflicts=True)
        ids.update(frozen.filter(digest__in=batch))
    places = list(enumerate(wordings))
    for some in batch_writes.with_pauses(batch_writes.batches(places)):
        VersionCard.objects.bulk_create(VersionCard(version=version, card_id=ids[key], position=at) for at, key in some)
    for model in (FrozenCard, VersionCard):
        batch_writes.analyze_if_needed(model, len(places))
    return size


def make_latest(version: Version, size: int, by: User | None, visibility: Visibility | None) -> bool:
    """Number the version and make it the latest, in one short transaction.

    Returns False if a later working copy was published while this one's cards were being written.
    """
    deck = version.deck
    with working_copy.locked(deck):
        if deck.latest and deck.latest.revision > version.revision:
            return False
        access.check_active(deck)
        quotas.check_storage(deck.owner, size)
        version.number = (deck.versions.aggregate(last=Max("number"))["last"] or 0) + 1
        version.published_at = timezone.now()
        version.save(update_fields=["number", "published_at"])
        deck.latest, deck.visibility = version, visibility or deck.visibility
        deck.frozen_bytes += size
        deck.save(update_fields=["latest", "visibility", "frozen_bytes"])
        black_marks.update_on_publish(version)
        review.sync_with_deck(deck=deck, by=by)
        translation_notices.original_changed(deck)
        source_notices.source_changed(deck)
        if visibility:
            listing.refresh(deck)
        signals.version_published.send(None, version=version)
    return True


def pack_to_restore(deck: Deck, version: Version, keep_black: bool) -> pack.Pack:
    """The pack that restoring writes: the version less taken-down cards, under the deck's current licence."""
    hidden = authoring.black_card_ids(deck) if keep_black else set()
    cards = [card for card in access.restorable_cards(version) if card.id not in hidden]
    return replace(version.as_pack(tuple(cards)), license=pack.License(deck.license))


def restore(*, deck: Deck, version: Version, keep_black: bool) -> None:
    """Make a version the working copy again. No version changes, and neither does the deck's licence."""
    with working_copy.locked(deck):
        revision = deck.revision
    draft = pack_to_restore(deck, version, keep_black)
    authoring.replace_draft(deck=deck, pack=draft, revision=revision, keep_black=keep_black)


def set_visibility(*, deck: Deck, by: User | None, visibility: Visibility) -> None:
    with working_copy.locked(deck):
        if visibility != Visibility.PRIVATE:
            access.check_active(deck)
        deck.visibility = visibility
        deck.save(update_fields=["visibility"])
        review.sync_with_deck(deck=deck, by=by)
        translation_notices.original_changed(deck)
        source_notices.source_changed(deck)
        listing.refresh(deck)


def replace_link(*, deck: Deck) -> None:
    """Give the deck a new id, so that the old address stops working."""
    with working_copy.locked(deck):
        if deck.visibility == Visibility.PUBLIC:
            raise Refused(_("Anyone can find a public deck. Share it by link first, then replace the link."))
        FormerLink.objects.create(deck=deck, slug=deck.slug)
        deck.slug = new_slug()
        deck.save(update_fields=["slug"])
        listing.refresh(deck)
