"""Filtering, sorting and paginating the API's deck list: the library, or the caller's own decks."""

from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.db.models.functions import Lower
from rest_framework.request import Request

from accounts import adult as adults
from decks import access
from decks.api import pagination, response_data
from decks.api.base import require_user
from decks.library import card_counts, languages, search
from decks.library.card_counts import CardCounts

RELATED = ("owner", "approved", "latest", "listing", "change")
LISTED_SORT_KEYS = {
    "created_at": "listing__listed_at",
    "updated_at": "change__changed_at",
    "title": Lower("approved__title"),
}
OWN_SORT_KEYS = {"updated_at": "edited_at", "title": Lower("title")}


def search_filters(query: dict[str, Any]) -> dict[str, Any]:
    return {"query": query["search"]} | {name: query.get(name, "") for name in ("kind", "language", "tag", "audience")}


def sort_options(query: dict[str, Any], keys: dict[str, Any]) -> dict[str, Any]:
    ordering = query.get("ordering") or ("-relevance" if query["search"] else "-created_at")
    name = ordering.lstrip("-")
    return {"ordering": ordering, "key": keys.get(name, name)}


def listed_page(request: Request, query: dict[str, Any]) -> dict[str, Any]:
    decks = search.find(access.listed_decks(), author=query["author"], **search_filters(query))
    if "updated_since" in query:
        decks = decks.filter(change__changed_at__gte=query["updated_since"])
    if "updated_at" in query.get("ordering", ""):
        decks = decks.filter(change__isnull=False)
    found, next_url = pagination.paginate(
        request, decks.select_related(*RELATED), query, **sort_options(query, LISTED_SORT_KEYS)
    )
    related = languages.relatives(AnonymousUser(), [deck.pk for deck in found])
    results = [
        response_data.deck_data(
            request,
            deck,
            deck.approved,
            CardCounts(deck.listing.cards, deck.listing.black * adults.is_enabled()),
            related[deck.pk],
            own=False,
        )
        for deck in found
    ]
    return {"results": results, "next": next_url}


def own_page(request: Request, query: dict[str, Any]) -> dict[str, Any]:
    decks = search.find_own(access.authored_decks(require_user(request)), **search_filters(query))
    if query["author"]:
        decks = decks.filter(owner__username__iexact=query["author"])
    if "updated_since" in query:
        decks = decks.filter(edited_at__gte=query["updated_since"])
    found, next_url = pagination.paginate(
        request, decks.select_related(*RELATED), query, **sort_options(query, OWN_SORT_KEYS)
    )
    related = languages.relatives(request.user, [deck.pk for deck in found])
    published = card_counts.for_versions(deck.latest for deck in found if deck.latest)
    drafts = card_counts.for_drafts(deck for deck in found if not deck.latest)
    results = [
        response_data.deck_data(
            request,
            deck,
            deck.latest,
            published[deck.latest.pk] if deck.latest else drafts[deck.pk],
            related[deck.pk],
            own=True,
        )
        for deck in found
    ]
    return {"results": results, "next": next_url}
