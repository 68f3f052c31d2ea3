"""Serializers for the API's responses."""

from typing import Any

from drf_spectacular.utils import extend_schema_field, extend_schema_serializer
from rest_framework import serializers

from decks.api.error_body import CLIENT_ERROR_CODES
from decks.api.request_serializers import AUDIENCES, KINDS, LICENSES, CoverSerializer
from decks.models import Visibility

ResponseSerializer = serializers.Serializer[Any]


def string_list_field(help: str = "") -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), help_text=help or None)


@extend_schema_serializer(component_name="Translation")
class TranslationSerializer(ResponseSerializer):
    id = serializers.CharField()
    language = serializers.CharField()
    title = serializers.CharField()


@extend_schema_serializer(component_name="Deck")
class DeckSerializer(ResponseSerializer):
    """The details are those of the version shown. For the deck’s authors they are the working copy’s."""

    id = serializers.CharField()
    title = serializers.CharField()
    kind = serializers.ChoiceField(KINDS)
    language = serializers.CharField()
    description = serializers.CharField()
    tags = string_list_field()
    license = serializers.ChoiceField(LICENSES)
    audience = serializers.ListField(child=serializers.ChoiceField(AUDIENCES), help_text="Whom it suits.")
    cover = CoverSerializer(help_text="The one that its author picked, or else its default.")
    authors = string_list_field("Everyone credited.")
    owner = serializers.CharField(allow_null=True, help_text="A username, or null for a starter deck.")
    visibility = serializers.ChoiceField(Visibility.values)
    version = serializers.IntegerField(allow_null=True, help_text="What an export gives. Null until one is published.")
    listed_version = serializers.IntegerField(allow_null=True, help_text="What the library shows, if anything.")
    card_count = serializers.IntegerField(help_text="How many cards an export gives unless asked for black ones.")
    adult_count = serializers.IntegerField(help_text="How many black cards there are besides.")
    likes = serializers.IntegerField()
    plays = serializers.IntegerField()
    created_at = serializers.DateTimeField(help_text="When it entered the library; elsewhere, when it was made.")
    updated_at = serializers.DateTimeField()
    url = serializers.CharField(help_text="Its page.")
    export_url = serializers.CharField()
    translation_of = serializers.CharField(allow_null=True, help_text="The id of its original, if you may see that.")
    translations = TranslationSerializer(many=True, help_text="Those that it offers. Their cards have the same ids.")


class ProblemSerializer(ResponseSerializer):
    field = serializers.CharField(allow_null=True)
    row = serializers.IntegerField(allow_null=True, help_text="A row, line or card of what was sent, counting from 1.")
    detail = serializers.CharField()


@extend_schema_serializer(component_name="WrittenDeck")
class WrittenDeckSerializer(DeckSerializer):
    skipped = ProblemSerializer(many=True, help_text="The rows that `skip_bad` left out.")
    warnings = string_list_field("What was ignored or worked out.")


class DeckPageSerializer(ResponseSerializer):
    results = DeckSerializer(many=True)
    next = serializers.CharField(allow_null=True)


@extend_schema_serializer(component_name="Version")
class VersionSerializer(ResponseSerializer):
    version = serializers.IntegerField()
    title = serializers.CharField()
    note = serializers.CharField()
    authors = string_list_field()
    card_count = serializers.IntegerField()
    adult_count = serializers.IntegerField()
    published_at = serializers.DateTimeField()
    approved_at = serializers.DateTimeField(allow_null=True)
    export_url = serializers.CharField()


class VersionPageSerializer(ResponseSerializer):
    results = VersionSerializer(many=True)
    next = serializers.CharField(allow_null=True)


class ChangeSerializer(ResponseSerializer):
    id = serializers.CharField()
    change = serializers.ChoiceField(["changed", "removed"])


class ChangePageSerializer(ResponseSerializer):
    results = ChangeSerializer(many=True)
    cursor = serializers.CharField(help_text="Keep this, and send it next time.")
    more = serializers.BooleanField(help_text="Whether to ask again at once.")


@extend_schema_field({"$ref": "#/components/schemas/Card"})
class CardField(serializers.JSONField):
    pass


class DrawSerializer(ResponseSerializer):
    cards = serializers.ListField(child=CardField())
    seed = serializers.CharField()
    version = serializers.IntegerField()
    remaining = serializers.IntegerField(help_text="How many cards come after these.")


@extend_schema_field({"$ref": "#/components/schemas/LibraryCard"})
class LibraryCardField(serializers.JSONField):
    pass


class CardPageSerializer(ResponseSerializer):
    results = serializers.ListField(child=LibraryCardField())
    next = serializers.CharField(allow_null=True)


class ErrorSerializer(ResponseSerializer):
    code = serializers.ChoiceField(list(CLIENT_ERROR_CODES.values()))
    detail = serializers.CharField(help_text="A sentence for a person, in the language of `Accept-Language`.")
    errors = ProblemSerializer(many=True)  # type: ignore[assignment]
