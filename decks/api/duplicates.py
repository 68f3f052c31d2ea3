"""The groups of a working copy's cards that ask the same thing."""

from drf_spectacular.utils import extend_schema_serializer, extend_schema_view
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts import adult as adults
from accounts.request_limits import Limits, Work
from decks import access
from decks.api import openapi
from decks.api.base import DeckAPIView
from decks.api.response_serializers import ResponseSerializer, string_list_field
from decks.similarity import embedding, model_files, repeats


@extend_schema_serializer(component_name="Duplicates")
class DuplicatesSerializer(ResponseSerializer):
    state = serializers.ChoiceField(["ready", "working"], help_text="While it is `working`, there may be more groups.")
    by = serializers.ChoiceField(["meaning", "spelling"])
    groups = serializers.ListField(child=string_list_field(), help_text="Card ids, with the surest group first.")


EXAMPLE = {"state": "ready", "by": "meaning", "groups": [["superpower", "one-power"]]}
get_duplicates = openapi.operation(
    "get_duplicates",
    "Writing",
    "Find the working copy’s repeats",
    "For the deck’s authors. Cards are compared by spelling unless the server has a model for the deck’s language. "
    "A two-sided card can be in a group for each side.",
    {200: openapi.example_response(DuplicatesSerializer, "The groups.", EXAMPLE)},
    openapi.DECK_ID,
    errors=(403,),
    token=True,
)


@Limits(work=Work.HEAVY)
@extend_schema_view(get=get_duplicates)
class DuplicatesView(DeckAPIView):
    def get(self, request: Request, id: str) -> Response:
        deck = access.editable_deck(request.user, id)
        found = repeats.find([deck], adult=adults.account_sees_black(request.user))
        if found.waiting:
            embedding.start(embedding.embed_deck, deck=deck.pk)
        data = {
            "state": "working" if found.waiting else "ready",
            "by": "meaning" if model_files.for_language(deck.language) else "spelling",
            "groups": [[each.uid for each in group.questions] for group in found.groups],
        }
        return Response(DuplicatesSerializer(data).data)
