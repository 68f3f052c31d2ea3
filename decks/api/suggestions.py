"""The API view that sends a card to a deck's inbox."""

from dataclasses import replace

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema_serializer, extend_schema_view
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts import adult as adults
from accounts.models import Scope
from decks import access, pack
from decks.api import openapi, request_bodies
from decks.api.base import BaseAPIView, check_rate, require_user, validate
from decks.api.request_serializers import RequestSerializer, optional_text_field
from decks.api.response_serializers import CardField, ResponseSerializer, string_list_field
from decks.collaboration import suggestions
from decks.drafts import single_cards
from decks.errors import Refused
from decks.formats.writers import pack_json


class SuggestionDetails(RequestSerializer):
    note = optional_text_field("", 300)
    rewords = optional_text_field("", 40)


@extend_schema_serializer(component_name="Suggestion")
class SuggestionSerializer(ResponseSerializer):
    id = serializers.IntegerField()
    card = CardField()
    note = serializers.CharField()
    warnings = string_list_field("What was ignored.")


suggest = openapi.operation(
    "suggest",
    "Writing",
    "Suggest a card",
    "Sends a card to the inbox of any published deck that you can read, under your name. Its authors decide.",
    {
        201: openapi.example_response(
            SuggestionSerializer, "Sent.", {"id": 7, "card": openapi.EXAMPLE_CARD, "note": "", "warnings": []}
        )
    },
    openapi.DECK_ID,
    errors=openapi.BODY_ERRORS,
    token=True,
    request={"application/json": openapi.ref("SuggestedCard")},
    examples=openapi.request_examples({"standard": {"text": "How many keys have you lost?"}, "note": "From our chat"}),
)


@extend_schema_view(post=suggest)
class SuggestionListView(BaseAPIView):
    scope = Scope.SUGGESTIONS

    def post(self, request: Request, id: str) -> Response:
        user = require_user(request)
        deck = access.readable_deck(user, id)
        version = access.readable_version(user, deck)
        details = validate(SuggestionDetails, request.data)
        sent = {key: value for key, value in request.data.items() if key not in (*details, "id")}
        card, warnings = request_bodies.read_card(sent, version.kind)
        single_cards.check_allowed(card)
        if card.optional:
            warnings.append(_("A suggestion has no tags or source, so those were left out."))
        old = None
        if details["rewords"]:
            rows = access.version_cards(version, adult=adults.account_sees_black(user))
            if (row := rows.filter(uid=details["rewords"]).first()) is None:
                raise Refused(_("This deck has no card with that id."), field="rewords")
            old = row.as_card()
        card = pack.Card(card.standard, card.extended, card.adult)
        if old:
            card = replace(card, id=old.id, adult=card.adult if "adult" in sent else old.adult)
        check_rate("suggestions", user)
        made = suggestions.suggest(deck=deck, card=card, sender=user, note=details["note"], rewords=old)
        data = {"id": made.pk, "card": pack_json.whole_card_value(card), "note": made.note, "warnings": warnings}
        return Response(SuggestionSerializer(data).data, 201)
