"""API views for single cards of a working copy."""

from typing import Any

from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from drf_spectacular.utils import OpenApiResponse, extend_schema_view
from rest_framework.request import Request
from rest_framework.response import Response

from accounts import adult as adults
from accounts.site_urls import public_url
from decks import access, pack
from decks.api import openapi, request_bodies
from decks.api.base import DeckAPIView, SmallJSONParser
from decks.api.decks import draft_etag, expected_revision
from decks.api.exceptions import APIError
from decks.core import working_copy
from decks.drafts import card_edits, single_cards
from decks.errors import Refused
from decks.formats.request_json import parse_json
from decks.formats.writers import pack_json
from decks.models import Card, Deck

NO_SUCH_CARD = gettext_lazy("The working copy has no such card, or it is a black card that you may not see.")
CARD_ID = openapi.path_id("card", "k3x9q2")
IF_MATCH = openapi.header("If-Match", "The `ETag` of the working copy or of a card. Any edit to the deck changes it.")
ETAG = openapi.header("ETag", "For the next `If-Match`.", [200, 201])
WRITTEN = openapi.example_response(openapi.ref("WrittenCard"), "The card.", openapi.EXAMPLE_CARD)

add_card = openapi.operation(
    "add_card",
    "Writing",
    "Add a card",
    "It goes at the end of the working copy, and is given an `id` unless it has one.",
    {201: WRITTEN},
    openapi.DECK_ID,
    ETAG,
    errors=openapi.BODY_ERRORS,
    token=True,
    request={"application/json": openapi.ref("Card")},
    examples=openapi.request_examples({"standard": {"text": "How many keys are on your ring?"}}),
)
get_card = openapi.operation(
    "get_card",
    "Writing",
    "Read a card",
    "One card of the working copy, for the deck’s authors.",
    {200: openapi.example_response(openapi.ref("Card"), "The card.", openapi.EXAMPLE_CARD)},
    openapi.DECK_ID,
    CARD_ID,
    ETAG,
    errors=(403,),
    token=True,
)
change_card = openapi.operation(
    "change_card",
    "Writing",
    "Change a card",
    "A key that is left out stays as it is, inside a side too, and `null` clears one.",
    {200: WRITTEN},
    openapi.DECK_ID,
    CARD_ID,
    IF_MATCH,
    ETAG,
    errors=(*openapi.BODY_ERRORS, 412),
    token=True,
    request={"application/json": openapi.ref("CardChange")},
    examples=openapi.request_examples({"standard": {"text": "How many keys have you lost?"}, "extended": None}),
)
delete_card = openapi.operation(
    "delete_card",
    "Writing",
    "Delete a card",
    "The editor can bring it back for 30 days.",
    {204: OpenApiResponse(description="Deleted.")},
    openapi.DECK_ID,
    CARD_ID,
    IF_MATCH,
    errors=(403, 412),
    token=True,
)


class MergePatchParser(SmallJSONParser):
    media_type = "application/merge-patch+json"


def merge_patch(old: Any, patch: Any) -> Any:
    """Apply a JSON merge patch, as in RFC 7396."""
    if not (isinstance(old, dict) and isinstance(patch, dict)):
        return patch
    merged = old | {key: merge_patch(old.get(key), value) for key, value in patch.items()}
    return {key: value for key, value in merged.items() if value is not None}


def card_response(deck: Deck, card: pack.Card, warnings: list[str], status: int = 200) -> Response:
    data = pack_json.whole_card_value(card) | ({"warnings": warnings} if warnings else {})
    return Response(data, status, headers={"ETag": draft_etag(deck)})


@extend_schema_view(post=add_card)
class DraftCardListView(DeckAPIView):
    def post(self, request: Request, id: str) -> Response:
        deck = access.editable_deck(request.user, id)
        card, warnings = request_bodies.read_card(request.data, deck.kind)
        single_cards.add(deck=deck, card=card, adult=adults.account_sees_black(request.user))
        response = card_response(deck, card, warnings, 201)
        response["Location"] = public_url(request, reverse("api:draft_card", args=[deck.slug, card.id]))
        return response


@extend_schema_view(get=get_card, patch=change_card, delete=delete_card)
class DraftCardView(DeckAPIView):
    parser_classes = [SmallJSONParser, MergePatchParser]

    def get(self, request: Request, id: str, card: str) -> Response:
        deck = access.editable_deck(request.user, id)
        row = access.working_cards(deck, adult=adults.account_sees_black(request.user)).filter(uid=card).first()
        if row is None:
            raise APIError(404, str(NO_SUCH_CARD))
        return card_response(deck, row.as_card(), [])

    def patch(self, request: Request, id: str, card: str) -> Response:
        deck, patch, warnings = access.editable_deck(request.user, id), request.data, []
        if isinstance(patch, dict) and patch.get("id", card) != card:
            raise Refused(_("A card keeps its id."), field="id")

        def edit(old: pack.Card) -> pack.Card:
            stored = parse_json(pack_json.encode(pack_json.whole_card_value(old)).encode())
            new, found = request_bodies.read_card(merge_patch(stored, patch), deck.kind)
            warnings.extend(found)
            return new

        with working_copy.locked(deck):
            expected_revision(request, deck)
            try:
                new = single_cards.change(deck=deck, uid=card, adult=adults.account_sees_black(request.user), edit=edit)
            except Card.DoesNotExist:
                raise APIError(404, str(NO_SUCH_CARD)) from None
        return card_response(deck, new, warnings)

    def delete(self, request: Request, id: str, card: str) -> Response:
        deck = access.editable_deck(request.user, id)
        with working_copy.locked(deck):
            expected_revision(request, deck)
            if not card_edits.delete(deck=deck, uids=[card], adult=adults.account_sees_black(request.user))[0]:
                raise APIError(404, str(NO_SUCH_CARD))
        return Response(status=204)
