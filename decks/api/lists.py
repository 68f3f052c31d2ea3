"""Pages of decks: the library's, or the caller's own."""

from typing import Any

from django.db.models.functions import Lower
from rest_framework.request import Request

from accounts import adult as adults
from decks import access, search
from decks.api import paging, replies
from decks.api.base import account
from decks.listing import Counts

RELATED = ("owner", "approved", "latest", "listing", "change")
LISTED_KEYS = {
    "created_at": "listing__listed_at",
    "updated_at": "change__changed_at",
    "title": Lower("approved__title"),
}
OWN_KEYS = {"updated_at": "edited_at", "title": Lower("title")}


def filters(query: dict[str, Any]) -> dict[str, Any]:
    return {"query": query["search"], "kind": query.get("kind", ""), "language": query["language"], "tag": query["tag"]}


def order(query: dict[str, Any], keys: dict[str, Any]) -> dict[str, Any]:
    ordering = query.get("ordering") or ("-relevance" if query["search"] else "-created_at")
    name = ordering.lstrip("-")
    return {"ordering": ordering, "key": keys.get(name, name)}


def listed(request: Request, query: dict[str, Any]) -> dict[str, Any]:
    decks = search.find(access.listed_decks(), author=query["author"], **filters(query))
    if "updated_since" in query:
        decks = decks.filter(change__changed_at__gte=query["updated_since"])
    if "updated_at" in query.get("ordering", ""):
        decks = decks.filter(change__isnull=False)
    found, following = paging.page(request, decks.select_related(*RELATED), query, **order(query, LISTED_KEYS))
    results = [
        replies.deck_value(
            request, deck, deck.approved, Counts(deck.listing.cards, deck.listing.black * adults.offered()), own=False
        )
        for deck in found
    ]
    return {"results": results, "next": following}


def own(request: Request, query: dict[str, Any]) -> dict[str, Any]:
    decks = search.find_own(access.authored_decks(account(request)), **filters(query))
    if query["author"]:
        decks = decks.filter(owner__username__iexact=query["author"])
    if "updated_since" in query:
        decks = decks.filter(edited_at__gte=query["updated_since"])
    found, following = paging.page(request, decks.select_related(*RELATED), query, **order(query, OWN_KEYS))
    published = replies.version_counts(deck.latest for deck in found if deck.latest)
    drafts = replies.draft_counts(deck for deck in found if not deck.latest)
    results = [
        replies.deck_value(
            request, deck, deck.latest, published[deck.latest.pk] if deck.latest else drafts[deck.pk], own=True
        )
        for deck in found
    ]
    return {"results": results, "next": following}
