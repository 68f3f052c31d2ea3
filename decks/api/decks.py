"""API views for decks, their working copies and their versions."""

import hashlib
import re

from django.db import transaction
from django.http import HttpResponse, HttpResponseBase
from django.urls import reverse
from django.utils.cache import get_conditional_response
from django.utils.http import parse_etags
from drf_spectacular.utils import extend_schema_view
from rest_framework.parsers import FormParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from accounts import adult as adults
from accounts.request_limits import FILE_BYTES, Limits, Work
from accounts.site_urls import public_url
from decks import access, publishing
from decks.api import (
    card_selection,
    deck_lists,
    openapi,
    pagination,
    request_bodies,
    request_serializers,
    response_data,
    response_serializers,
)
from decks.api.base import DeckAPIView, SmallJSONParser, require_user, validate
from decks.drafts import authoring
from decks.errors import Stale
from decks.formats.writers import pack_json
from decks.models import Deck, Version, Visibility
from decks.transfer import importing

DRAFT_ETAG = re.compile(r'(?:W/)?"(\d{1,10})-\w+"')


@Limits(work=Work.HEAVY, body=FILE_BYTES, methods=("POST",))
@extend_schema_view(get=openapi.list_decks, post=openapi.create_deck)
class DeckListView(DeckAPIView):
    parser_classes = [MultiPartParser]
    stores_own_reply = True

    def get(self, request: Request) -> Response:
        query = validate(request_serializers.DecksQuery, request.query_params)
        return Response(
            response_serializers.DeckPageSerializer(
                (deck_lists.own_page if query["mine"] else deck_lists.listed_page)(request, query)
            ).data
        )

    def post(self, request: Request) -> Response:
        received = request_bodies.read_pack_or_file(request)

        def reply(deck: Deck) -> Response:
            data = response_data.deck_detail_data(request, deck) | received.report()
            headers = {"Location": public_url(request, reverse("api:deck", args=[deck.slug])), "ETag": draft_etag(deck)}
            return Response(response_serializers.WrittenDeckSerializer(data).data, 201, headers=headers)

        def store(deck: Deck) -> None:
            self.store_reply(lambda: reply(deck))

        return reply(authoring.create_deck(owner=require_user(request), pack=received.pack, in_commit=store))


@extend_schema_view(get=openapi.get_deck, patch=openapi.change_deck, delete=openapi.delete_deck)
class DeckDetailView(DeckAPIView):
    def get(self, request: Request, id: str) -> Response:
        return Response(
            response_serializers.DeckSerializer(
                response_data.deck_detail_data(request, access.readable_deck(request.user, id))
            ).data
        )

    def patch(self, request: Request, id: str) -> Response:
        deck = access.editable_deck(request.user, id)
        details = validate(request_serializers.DeckChangeSerializer, request.data)
        visibility = Visibility(details.pop("visibility", deck.visibility))
        changes_visibility = visibility != deck.visibility
        with transaction.atomic():
            if details:
                authoring.update_details(deck=deck, **details)
            if changes_visibility:
                deck = access.owned_deck(request.user, id)
                publishing.set_visibility(deck=deck, by=require_user(request), visibility=visibility)
        return self.get(request, id)

    def delete(self, request: Request, id: str) -> Response:
        authoring.bin_deck(deck=access.owned_deck(request.user, id))
        return Response(status=204)


def draft_etag(deck: Deck, *, adult: bool | None = None) -> str:
    """The working copy's ETag: its revision, then a hash of whatever else affects the response.

    `If-Match` compares only the revision.
    """
    rest = repr((deck.pk, deck.created_at, adult, access.deck_stamp(deck.pk)))
    return f'"{deck.revision}-{hashlib.blake2b(rest.encode(), digest_size=8).hexdigest()}"'


def expected_revision(request: Request, deck: Deck) -> int | None:
    """The revision that `If-Match` requires, or None for any. Raises `Stale` if it is not the current one."""
    header = request.headers.get("If-Match")
    if header is None or header.strip() == "*":
        return None
    if deck.revision not in (int(found[1]) for tag in parse_etags(header) if (found := DRAFT_ETAG.fullmatch(tag))):
        raise Stale
    return deck.revision


@Limits(work=Work.HEAVY, body=FILE_BYTES, methods=("PUT",))
@extend_schema_view(get=openapi.get_draft, put=openapi.replace_draft)
class DraftView(DeckAPIView):
    def get(self, request: Request, id: str) -> HttpResponseBase:
        deck = access.editable_deck(request.user, id)
        asked = validate(request_serializers.DraftQuery, request.query_params).get("adult")
        if asked == "include":
            card_selection.check_adult(request)
        adult = asked != "exclude" and adults.account_sees_black(request.user)
        # The ETag is computed before the cards are read, so a save in between makes the next PUT fail as stale.
        tag = draft_etag(deck, adult=adult)
        response = get_conditional_response(request, etag=tag) if "If-Match" not in request.headers else None
        if response is None:
            cards = tuple(row.as_card() for row in access.working_cards(deck, adult=adult))
            omitted = None if adult or not adults.is_enabled() else max(0, deck.draft_cards - len(cards))
            body = pack_json.write(deck.as_pack(cards, authors=tuple(deck.credits)), omitted_adult=omitted)
            response = HttpResponse(body, content_type="application/json")
        response["ETag"] = tag
        return response

    def put(self, request: Request, id: str) -> Response:
        deck = access.editable_deck(request.user, id)
        revision = expected_revision(request, deck)
        received = request_bodies.read_pack(request)
        keep_black = received.without_black or not adults.account_sees_black(request.user)
        pack = importing.fill_missing_parts(reading=received.reading, deck=deck)
        authoring.replace_draft(deck=deck, pack=pack, revision=revision, keep_black=keep_black)
        reply = response_serializers.WrittenDeckSerializer(
            response_data.deck_detail_data(request, deck) | received.report()
        )
        return Response(reply.data, headers={"ETag": draft_etag(deck)})


@extend_schema_view(get=openapi.list_versions, post=openapi.publish)
class VersionListView(DeckAPIView):
    parser_classes = [SmallJSONParser, FormParser, MultiPartParser]
    stores_own_reply = True

    def get(self, request: Request, id: str) -> Response:
        deck = access.readable_deck(request.user, id)
        query = validate(request_serializers.PageQuery, request.query_params)
        versions = access.readable_versions(request.user, deck)
        found, next_url = pagination.paginate(request, versions, query, key="number", ordering="-version")
        results = response_data.versions_data(request, deck, found)
        return Response(response_serializers.VersionPageSerializer({"results": results, "next": next_url}).data)

    def post(self, request: Request, id: str) -> Response:
        deck = access.editable_deck(request.user, id)
        note = validate(request_serializers.NewVersionSerializer, request.data)["note"]

        def reply(version: Version) -> Response:
            version.refresh_from_db()
            [value] = response_data.versions_data(request, deck, [version])
            headers = {"Location": value["export_url"]}
            return Response(response_serializers.VersionSerializer(value).data, 201, headers=headers)

        def store(version: Version) -> None:
            self.store_reply(lambda: reply(version))

        return reply(publishing.publish(deck=deck, by=require_user(request), note=note, in_commit=store))
