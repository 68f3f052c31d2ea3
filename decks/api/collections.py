"""API views for collections."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from drf_spectacular.utils import OpenApiResponse, extend_schema_serializer, extend_schema_view
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.models import Scope, User
from accounts.site_urls import public_url
from decks import access, pack
from decks.api import openapi, pagination
from decks.api.base import BaseAPIView, require_user, validate
from decks.api.request_serializers import KINDS, PageQuery, RequestSerializer
from decks.api.response_serializers import ResponseSerializer
from decks.collaboration import collection_edits
from decks.errors import Refused
from decks.library import collections
from decks.library.collections import ShownCollection
from decks.models import Deck, Visibility
from decks.models.collections import DeckCollection


class CollectionsQuery(PageQuery):
    mine = serializers.BooleanField(default=False, help_text="Your own collections, in place of the library’s.")


class CollectionChangeSerializer(RequestSerializer):
    title = serializers.CharField(max_length=pack.MAX_TITLE, required=False)
    description = serializers.CharField(max_length=pack.MAX_DESCRIPTION, allow_blank=True, required=False)
    visibility = serializers.ChoiceField(Visibility.values, required=False)
    decks = serializers.ListField(
        child=serializers.CharField(max_length=40),
        max_length=collection_edits.MAX_DECKS,
        required=False,
        help_text="The ids of all its decks, in order.",
    )


class NewCollectionSerializer(CollectionChangeSerializer):
    title = serializers.CharField(max_length=pack.MAX_TITLE)


@extend_schema_serializer(component_name="CollectedDeck")
class CollectedDeckSerializer(ResponseSerializer):
    id = serializers.CharField()
    title = serializers.CharField()
    kind = serializers.ChoiceField(KINDS)
    language = serializers.CharField()


@extend_schema_serializer(component_name="Collection")
class CollectionSerializer(ResponseSerializer):
    id = serializers.CharField()
    title = serializers.CharField()
    description = serializers.CharField()
    owner = serializers.CharField()
    visibility = serializers.ChoiceField(Visibility.values)
    decks = CollectedDeckSerializer(many=True, help_text="Those that you may see, in order.")
    created_at = serializers.DateTimeField()
    url = serializers.CharField(help_text="Its page.")


class CollectionPageSerializer(ResponseSerializer):
    results = CollectionSerializer(many=True)
    next = serializers.CharField(allow_null=True)


EXAMPLE = {
    "id": "m4t8wq2hx7c9kd3b",
    "title": "Friday night",
    "description": "",
    "owner": "maya",
    "visibility": "link",
    "decks": [{"id": "in-your-head", "title": "In Your Head", "kind": "personal", "language": "en"}],
    "created_at": openapi.EXAMPLE_TIME,
    "url": "https://parlour.example.org/collections/m4t8wq2hx7c9kd3b/",
}
COLLECTION_ID = openapi.path_id("collection_id", "m4t8wq2hx7c9kd3b")
ONE = openapi.example_response(CollectionSerializer, "The collection.", EXAMPLE)

list_collections = openapi.operation(
    "list_collections",
    "Collections",
    "List collections",
    "The library’s, or with `mine` your own, newest first.",
    {200: openapi.example_response(CollectionPageSerializer, "A page.", {"results": [EXAMPLE], "next": None})},
    CollectionsQuery,
)
create_collection = openapi.operation(
    "create_collection",
    "Collections",
    "Make a collection",
    "It is private unless you say otherwise. A public one is listed once a moderator approves it.",
    {201: ONE},
    errors=openapi.BODY_ERRORS,
    token=True,
    request=NewCollectionSerializer,
    examples=openapi.request_examples({"title": "Friday night", "decks": ["in-your-head"]}),
)
get_collection = openapi.operation(
    "get_collection",
    "Collections",
    "Read a collection",
    "A public or link collection needs no token, unless the library is for members.",
    {200: ONE},
    COLLECTION_ID,
)
change_collection = openapi.operation(
    "change_collection",
    "Collections",
    "Change a collection",
    "`decks` replaces its list. A deck that you cannot see at present stays in it, at the end.",
    {200: ONE},
    COLLECTION_ID,
    errors=openapi.BODY_ERRORS,
    token=True,
    request=CollectionChangeSerializer,
    examples=openapi.request_examples({"visibility": "link"}),
)
delete_collection = openapi.operation(
    "delete_collection",
    "Collections",
    "Delete a collection",
    "Its decks stay as they are.",
    {204: OpenApiResponse(description="Deleted.")},
    COLLECTION_ID,
    token=True,
)


def collections_data(request: Request, shown: Sequence[ShownCollection]) -> list[dict[str, Any]]:
    by_deck = collections.details_by_deck(request.user, list({deck for each in shown for deck in each.decks}))

    def deck_data(deck: Deck) -> dict[str, str]:
        details = by_deck[deck.pk]
        return {"id": deck.slug, "title": details.title, "kind": details.kind, "language": details.language}

    return [
        {
            "id": each.collection.slug,
            "title": each.title,
            "description": each.description,
            "owner": each.collection.owner.username,
            "visibility": each.collection.visibility,
            "decks": [deck_data(deck) for deck in each.decks],
            "created_at": each.collection.created_at,
            "url": public_url(request, each.collection.get_absolute_url()),
        }
        for each in shown
    ]


def collection_response(request: Request, collection: DeckCollection, status: int = 200) -> Response:
    shown = collections.as_shown(request.user, collection, collections.shown_decks(request.user, collection))
    return Response(CollectionSerializer(collections_data(request, [shown])[0]).data, status)


def named_decks(user: User, ids: Sequence[str]) -> list[Deck]:
    found = {deck.slug: deck for deck in access.readable_decks(user).filter(slug__in=ids)}
    if missing := [deck_id for deck_id in ids if deck_id not in found]:
        raise Refused(_("There is no deck “%(id)s”, or you may not see it.") % {"id": missing[0]}, field="decks")
    return [found[deck_id] for deck_id in dict.fromkeys(ids)]


def apply_change(user: User, collection: DeckCollection, change: dict[str, Any]) -> None:
    with collection_edits.locked(collection):
        if "decks" in change:
            collection_edits.set_decks(collection=collection, decks=named_decks(user, change["decks"]))
        collection_edits.update(
            collection=collection,
            title=change.get("title", collection.title),
            description=change.get("description", collection.description),
            visibility=Visibility(change.get("visibility", collection.visibility)),
        )


class CollectionAPIView(BaseAPIView):
    scope = Scope.COLLECTIONS
    visitors_may_read = True
    not_found_message = gettext_lazy("There is no such collection, or you may not see it.")
    forbidden_message = gettext_lazy("Only its owner may change this collection.")


@extend_schema_view(get=list_collections, post=create_collection)
class CollectionListView(CollectionAPIView):
    def get(self, request: Request) -> Response:
        query = validate(CollectionsQuery, request.query_params)
        rows = collections.own_collections(require_user(request)) if query["mine"] else collections.listed_collections()
        found, next_url = pagination.paginate(request, rows, query, key="id", ordering="-collection")
        results = collections_data(request, collections.summaries(request.user, found))
        return Response(CollectionPageSerializer({"results": results, "next": next_url}).data)

    def post(self, request: Request) -> Response:
        user, details = require_user(request), validate(NewCollectionSerializer, request.data)
        with transaction.atomic():
            collection = collection_edits.create(owner=user, title=details["title"], reuse_recent=False)
            apply_change(user, collection, details)
        response = collection_response(request, collection, 201)
        response["Location"] = public_url(request, reverse("api:collection", args=[collection.slug]))
        return response


@extend_schema_view(get=get_collection, patch=change_collection, delete=delete_collection)
class CollectionDetailView(CollectionAPIView):
    def get(self, request: Request, collection_id: str) -> Response:
        return collection_response(request, collections.readable_collection(request.user, collection_id))

    def patch(self, request: Request, collection_id: str) -> Response:
        collection = collections.owned_collection(request.user, collection_id)
        apply_change(require_user(request), collection, validate(CollectionChangeSerializer, request.data))
        return collection_response(request, collection)

    def delete(self, request: Request, collection_id: str) -> Response:
        collection_edits.delete(collection=collections.owned_collection(request.user, collection_id))
        return Response(status=204)
