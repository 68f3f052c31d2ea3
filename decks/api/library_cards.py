"""The API view that finds single cards across the library."""

from typing import Any

from drf_spectacular.utils import extend_schema_view
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.site_urls import public_root
from decks.api import card_selection, openapi, pagination, request_serializers
from decks.api.base import DeckAPIView, validate
from decks.cards.tags import TagFilter
from decks.formats.writers.pack_json import card_value, side_value
from decks.library.card_search import CardQuery, Cursor, FoundCard, find_cards


@extend_schema_view(get=openapi.list_cards)
class CardListView(DeckAPIView):
    def get(self, request: Request) -> Response:
        query = validate(request_serializers.LibraryCardsQuery, request.query_params)
        if adult := query["adult"] == "include":
            card_selection.check_adult(request)
        filters = {name: query.get(name, "") for name in ("kind", "language", "audience", "seed")}
        wanted = CardQuery(query["search"], TagFilter.parse(query["tag"]), adult=adult, **filters)
        purpose = f"cards.{wanted.seed}"  # a cursor is a place in one seed's order
        cursor = Cursor(*pagination.unsign_cursor(query["cursor"], purpose)) if query["cursor"] else None
        page = find_cards(wanted, size=query["page_size"], cursor=cursor)
        next_url = page.next and pagination.url_with_cursor(request, pagination.sign_cursor(page.next, purpose))
        site = public_root(request)
        return Response({"results": [card_data(found, site) for found in page.cards], "next": next_url})


def card_data(found: FoundCard, site: str) -> dict[str, Any]:
    card, deck, version = found
    sides = (side_value(side.text, side.choices, side.range) for side in card.sides)
    details = {name: getattr(version, name) for name in ("title", "kind", "language", "license", "authors")}
    credit = {"id": deck.slug, **details, "version": version.number, "url": site + deck.get_absolute_url()}
    return card_value(card.id, card.adult, *sides) | card.optional | {"deck": credit}
