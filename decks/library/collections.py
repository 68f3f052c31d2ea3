"""Who may see which collections, and which of the decks in them."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from django.core.exceptions import PermissionDenied
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.shortcuts import get_object_or_404

from accounts.models import User
from accounts.request_types import Visitor
from decks import access, pack
from decks.models import Deck, Version, Visibility
from decks.models.collections import DeckCollection

ACTIVE = Q(taken_down=False, owner__is_active=True)
LISTED = ACTIVE & Q(visibility=Visibility.PUBLIC) & ~Q(approved_title="")
SHARED_BY_LINK = ACTIVE & Q(visibility=Visibility.LINK)
# A deck that is shared by link, and whose link is still the one that it had when it was added.
SAME_LINK = access.SHARED_BY_LINK & Q(collection_entries__link=F("slug"))


@dataclass(frozen=True)
class ShownCollection:
    """A collection as one reader sees it."""

    collection: DeckCollection
    title: str
    description: str
    decks: list[Deck]


def is_owner(user: Visitor, collection: DeckCollection) -> bool:
    return user.is_authenticated and collection.owner_id == user.pk


def listed_collections() -> QuerySet[DeckCollection]:
    """Return the public collections that hold a listed deck, newest first."""
    has_deck = Exists(access.listed_decks().filter(collection_entries__collection=OuterRef("pk")))
    return DeckCollection.objects.filter(LISTED, has_deck).select_related("owner").order_by("-pk")


def own_collections(user: User) -> QuerySet[DeckCollection]:
    return user.collections.order_by("-pk")


def readable_collection(user: Visitor, collection_id: str) -> DeckCollection:
    readable = LISTED | SHARED_BY_LINK | Q(owner=user.pk or 0)
    collections = DeckCollection.objects.filter(readable).select_related("owner")
    return get_object_or_404(collections, slug=pack.tidy(collection_id))


def owned_collection(user: Visitor, collection_id: str) -> DeckCollection:
    collection = readable_collection(user, collection_id)
    if not is_owner(user, collection):
        raise PermissionDenied
    return collection


def shared_condition(collection: DeckCollection) -> Q:
    """Match the decks that anyone who can open the collection sees in it.

    A deck that is shared by link is among them only in one of its own authors' collections, and never in a public one.
    """
    if collection.visibility == Visibility.PUBLIC:
        return access.LISTED
    return access.LISTED | (SAME_LINK & access.authored_by(collection.owner))


def decks_in(collections: Iterable[DeckCollection], condition: Q) -> QuerySet[Deck]:
    # One call of `filter`, so that every condition is about the same entry.
    decks: QuerySet[Deck] = (
        Deck.objects.filter(Q(collection_entries__collection__in=collections) & condition)
        .annotate(collection=F("collection_entries__collection"), position=F("collection_entries__position"))
        .select_related("owner", "latest", "approved")
        .order_by("position", "pk")
    )
    return decks


def shared_decks(collection: DeckCollection) -> QuerySet[Deck]:
    return decks_in([collection], shared_condition(collection))


def shown_decks(user: Visitor, collection: DeckCollection) -> QuerySet[Deck]:
    """Return the collection's decks that the user sees, in order. Nothing tells them that there are others."""
    known = access.LISTED | SAME_LINK if is_owner(user, collection) else shared_condition(collection)
    return decks_in([collection], known | access.authored_by(user))


def playable_decks(user: Visitor, collection: DeckCollection) -> QuerySet[Deck]:
    """Return those of the shown decks that are published, and may be played and downloaded."""
    return shown_decks(user, collection).filter(access.ACTIVE, latest__isnull=False)


def shown_versions(user: Visitor, decks: Iterable[Deck]) -> dict[int, Version | None]:
    """Like `access.shown_version` for several decks, by deck id, in one query."""
    decks = list(decks)
    own = set(access.authored_decks(user).filter(pk__in=[deck.pk for deck in decks]).values_list("pk", flat=True))
    return {deck.pk: access.version_for(deck, author=deck.pk in own) for deck in decks}


def details_by_deck(user: Visitor, decks: list[Deck]) -> dict[int, Version | Deck]:
    """Return what the user is shown of each deck, by its id: a version or, if it has none yet, the deck."""
    versions = shown_versions(user, decks)
    return {deck.pk: versions[deck.pk] or deck for deck in decks}


def as_shown(user: Visitor, collection: DeckCollection, decks: Iterable[Deck] = ()) -> ShownCollection:
    if collection.visibility == Visibility.PUBLIC and not is_owner(user, collection):
        return ShownCollection(collection, collection.approved_title, collection.approved_description, list(decks))
    return ShownCollection(collection, collection.title, collection.description, list(decks))


def summaries(user: Visitor, collections: Iterable[DeckCollection]) -> list[ShownCollection]:
    """Return listed collections or the user's own, each with its decks, in a constant number of queries."""
    collections = list(collections)
    own = Q(collection_entries__collection__owner=user.pk or 0) & (SAME_LINK | access.authored_by(user))
    decks = defaultdict(list)
    for deck in decks_in(collections, access.LISTED | own):
        decks[deck.collection].append(deck)  # type: ignore[attr-defined]
    return [as_shown(user, collection, decks[collection.pk]) for collection in collections]
