"""Making and changing collections. Each function can be repeated without changing anything more."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from decks import access, pack, publishing
from decks.core import quotas
from decks.errors import Refused
from decks.library import collections
from decks.models import Deck, Visibility
from decks.models.collections import CollectionEntry, DeckCollection
from decks.models.deck import new_slug
from decks.moderation import collection_review

MAX_COLLECTIONS = 100
MAX_DECKS = 50
REPEAT_WINDOW = timedelta(seconds=30)


@contextmanager
def locked(collection: DeckCollection) -> Iterator[None]:
    """Open a transaction, lock the owner and the collection, and reload it."""
    with transaction.atomic():
        quotas.lock_owner(collection.owner)
        try:
            collection.refresh_from_db(from_queryset=DeckCollection.objects.select_for_update(no_key=True))
        except DeckCollection.DoesNotExist:
            raise Refused(_("This collection has been deleted.")) from None
        yield


def tidy_title(title: str) -> str:
    if not (title := pack.tidy_within_limit(title, pack.MAX_TITLE, "title")):
        raise Refused(_("A collection needs a title."), field="title")
    return title


@transaction.atomic
def create(*, owner: User, title: str, decks: Iterable[Deck] = (), reuse_recent: bool = True) -> DeckCollection:
    """Make a private collection. With `reuse_recent`, one made with this title a moment ago gets the decks instead."""
    title = tidy_title(title)
    quotas.lock_owner(owner)
    recent = owner.collections.filter(title=title, created_at__gt=timezone.now() - REPEAT_WINDOW)
    collection = recent.first() if reuse_recent else None
    if collection is None:
        if owner.collections.count() >= MAX_COLLECTIONS:
            raise Refused(_("An account may have %(limit)d collections.") % {"limit": MAX_COLLECTIONS})
        collection = DeckCollection.objects.create(owner=owner, title=title)
    for deck in decks:
        add_deck(collection=collection, deck=deck)
    return collection


def update(*, collection: DeckCollection, title: str, description: str, visibility: Visibility) -> None:
    """Change the details. While a public collection waits for review, others read its last approved text."""
    title = tidy_title(title)
    description = pack.tidy_within_limit(description, pack.MAX_DESCRIPTION, "description")
    with locked(collection):
        if collection.taken_down and visibility != Visibility.PRIVATE:
            raise Refused(_("A moderator has taken this collection down, so it cannot be shared."), field="visibility")
        if (title, description) != (collection.title, collection.description):
            collection.rejection = ""
        collection.title, collection.description, collection.visibility = title, description, visibility
        collection_review.update_review(collection)
        collection.save()


def add_deck(*, collection: DeckCollection, deck: Deck) -> None:
    """Add a deck at the end. One that is already there keeps its place, and its present link is taken."""
    with locked(collection):
        if not access.readable_decks(collection.owner).filter(pk=deck.pk, slug=deck.slug).exists():
            raise Refused(_("That deck is no longer available."))
        if collection.entries.filter(deck=deck).update(link=deck.slug):
            return
        positions = list(collection.entries.values_list("position", flat=True))
        if len(positions) >= MAX_DECKS:
            raise Refused(_("A collection holds at most %(limit)d decks.") % {"limit": MAX_DECKS})
        collection.entries.create(deck=deck, link=deck.slug, position=max(positions, default=-1) + 1)


def set_decks(*, collection: DeckCollection, decks: Sequence[Deck]) -> None:
    """Make these the collection's decks, in this order. Those that its owner cannot see at present stay, at the end."""
    with locked(collection):
        shown = set(collections.shown_decks(collection.owner, collection).values_list("pk", flat=True))
        places = {deck.pk: at for at, deck in enumerate(decks)}
        collection.entries.filter(deck__in=shown - places.keys()).delete()
        for deck in decks:
            add_deck(collection=collection, deck=deck)
        save_order(sorted(collection.entries.all(), key=lambda entry: places.get(entry.deck_id, len(places))))


def save_order(entries: Sequence[CollectionEntry]) -> None:
    for at, entry in enumerate(entries):
        entry.position = at
    CollectionEntry.objects.bulk_update(entries, ["position"])


def remove_entry(*, collection: DeckCollection, entry_id: int) -> None:
    collection.entries.filter(pk=entry_id).delete()


def move_entry(*, collection: DeckCollection, entry_id: int, position: int) -> None:
    """Move an entry to a position, counted from 0."""
    with locked(collection):
        entries = list(collection.entries.all())
        if moved := next((entry for entry in entries if entry.pk == entry_id), None):
            entries.remove(moved)
            entries.insert(position, moved)
            save_order(entries)


def unshared_own_decks(collection: DeckCollection) -> QuerySet[Deck]:
    """Return the owner's decks that a link collection's readers do not see, and that `share_own_decks` would show."""
    decks = collections.shown_decks(collection.owner, collection).filter(access.ACTIVE, owner=collection.owner)
    decks = decks.exclude(visibility=Visibility.PUBLIC).exclude(latest=None, draft_cards=0)
    shared = list(collections.shared_decks(collection).values_list("pk", flat=True))
    return decks.exclude(pk__in=shared) if collection.visibility == Visibility.LINK else decks.none()


def share_own_decks(*, collection: DeckCollection, deck_ids: Iterable[str]) -> None:
    """Share these of the owner's decks by link, publishing any that has no version, so that readers see them."""
    for deck in unshared_own_decks(collection).filter(slug__in=list(map(pack.tidy, deck_ids))):
        if deck.latest is None:
            publishing.publish(deck=deck, by=collection.owner, visibility=Visibility.LINK)
        else:
            publishing.set_visibility(deck=deck, by=collection.owner, visibility=Visibility.LINK)
        add_deck(collection=collection, deck=deck)


def unpublished_own_decks(collection: DeckCollection) -> QuerySet[Deck]:
    """Return the owner's decks whose working copy has cards, and is not what the collection plays and downloads."""
    decks = collections.shown_decks(collection.owner, collection).filter(access.ACTIVE, owner=collection.owner)
    return decks.filter(Q(latest=None) | Q(latest__revision__lt=F("revision")), draft_cards__gt=0)


def publish_own_decks(*, collection: DeckCollection, deck_ids: Iterable[str]) -> None:
    for deck in unpublished_own_decks(collection).filter(slug__in=list(map(pack.tidy, deck_ids))):
        publishing.publish(deck=deck, by=collection.owner)


def replace_link(*, collection: DeckCollection) -> None:
    """Give the collection a new id, so that the old address stops working. Its decks keep their own links."""
    with locked(collection):
        if collection.visibility == Visibility.PUBLIC:
            raise Refused(_("Anyone can find a public collection. Share it by link first, then replace the link."))
        collection.slug = new_slug()
        collection.save(update_fields=["slug"])


def delete(*, collection: DeckCollection) -> None:
    """Delete the list, and none of its decks."""
    DeckCollection.objects.filter(pk=collection.pk).delete()
