"""The API view that says whose a token is, and what it may do."""

from drf_spectacular.utils import extend_schema_serializer, extend_schema_view
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts import adult as adults
from accounts.models import Scope
from decks.api import openapi
from decks.api.base import BaseAPIView, require_user
from decks.api.response_serializers import ResponseSerializer


@extend_schema_serializer(component_name="Token")
class TokenSerializer(ResponseSerializer):
    name = serializers.CharField()
    scopes = serializers.ListField(child=serializers.ChoiceField(Scope.values))
    writes = serializers.BooleanField()


@extend_schema_serializer(component_name="Me")
class MeSerializer(ResponseSerializer):
    username = serializers.CharField()
    adult = serializers.BooleanField(help_text="Whether it may ask for black cards.")
    token = TokenSerializer()


EXAMPLE = {"username": "maya", "adult": False, "token": {"name": "Bot", "scopes": ["decks", "rooms"], "writes": True}}
get_me = openapi.operation(
    "get_me",
    "Account",
    "Check a token",
    "Its account, and what it may do. Any token can ask.",
    {200: openapi.example_response(MeSerializer, "The account.", EXAMPLE)},
    token=True,
)


@extend_schema_view(get=get_me)
class MeView(BaseAPIView):
    scope = None

    def get(self, request: Request) -> Response:
        user = require_user(request)
        data = {"username": user.username, "adult": adults.account_sees_black(user), "token": request.auth}
        return Response(MeSerializer(data).data)
