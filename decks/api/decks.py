"""Decks, their working copies and their versions."""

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
from accounts.links import public_url
from decks import access, authoring, importing, publishing
from decks.api import lists, operations, paging, queries, receiving, replies
from decks.api.base import Route, SmallJSONParser, account, checked
from decks.errors import Stale
from decks.formats.writers import pack_json
from decks.models import Deck, Visibility

DRAFT_TAG = re.compile(r'(?:W/)?"(\d{1,10})-\w+"')


@extend_schema_view(get=operations.list_decks, post=operations.create_deck)
class Decks(Route):
    parser_classes = [MultiPartParser]

    def get(self, request: Request) -> Response:
        query = checked(queries.DecksQuery, request.query_params)
        return Response(replies.DeckPage((lists.own if query["mine"] else lists.listed)(request, query)).data)

    def post(self, request: Request) -> Response:
        received = receiving.pack_or_file_in(request)
        deck = authoring.create_deck(owner=account(request), pack=received.pack)
        headers = {"Location": public_url(request, reverse("api:deck", args=[deck.slug])), "ETag": draft_tag(deck)}
        return Response(
            replies.WrittenDeck(replies.one_deck(request, deck) | received.report()).data, 201, headers=headers
        )


@extend_schema_view(get=operations.get_deck, patch=operations.change_deck, delete=operations.delete_deck)
class OneDeck(Route):
    def get(self, request: Request, id: str) -> Response:
        return Response(replies.DeckReply(replies.one_deck(request, access.readable_deck(request.user, id))).data)

    def patch(self, request: Request, id: str) -> Response:
        deck = access.editable_deck(request.user, id)
        details = checked(queries.DeckChange, request.data)
        visibility = Visibility(details.pop("visibility", deck.visibility))
        with transaction.atomic():
            # Read before the details are saved, which brings `deck` up to date.
            moves = visibility != deck.visibility
            if details:
                authoring.update_details(deck=deck, **details)
            if moves:
                deck = access.owned_deck(request.user, id)
                publishing.set_visibility(deck=deck, by=account(request), visibility=visibility)
        return self.get(request, id)

    def delete(self, request: Request, id: str) -> Response:
        authoring.bin_deck(deck=access.owned_deck(request.user, id))
        return Response(status=204)


def draft_tag(deck: Deck, *, adult: bool | None = None) -> str:
    """The revision, which is all that `If-Match` compares, then whatever else changes what a reader gets."""
    rest = repr((deck.pk, deck.created_at, adult, access.rulings_stamp()))
    return f'"{deck.revision}-{hashlib.blake2b(rest.encode(), digest_size=8).hexdigest()}"'


def expected_revision(request: Request, deck: Deck) -> int | None:
    header = request.headers.get("If-Match")
    if header is None or header.strip() == "*":
        return None
    if deck.revision not in (int(found[1]) for tag in parse_etags(header) if (found := DRAFT_TAG.fullmatch(tag))):
        raise Stale
    return deck.revision


@extend_schema_view(get=operations.get_draft, put=operations.replace_draft)
class Draft(Route):
    def get(self, request: Request, id: str) -> HttpResponseBase:
        deck = access.editable_deck(request.user, id)
        asked = checked(queries.DraftQuery, request.query_params).get("adult")
        if asked == "include":
            queries.check_adult(request)
        adult = asked != "exclude" and adults.account_sees_black(request.user)
        # The tag comes first. If a save slips in before the cards are read, the next PUT is refused, not let through.
        tag = draft_tag(deck, adult=adult)
        response = get_conditional_response(request, etag=tag) if "If-Match" not in request.headers else None
        if response is None:
            cards = tuple(row.as_card() for row in access.working_cards(deck, adult=adult))
            omitted = None if adult or not adults.offered() else max(0, deck.draft_cards - len(cards))
            body = pack_json.write(deck.as_pack(cards, authors=tuple(deck.credits)), omitted_adult=omitted)
            response = HttpResponse(body, content_type="application/json")
        response["ETag"] = tag
        return response

    def put(self, request: Request, id: str) -> Response:
        deck = access.editable_deck(request.user, id)
        revision = expected_revision(request, deck)
        received = receiving.pack_in(request)
        keep_black = received.without_black or not adults.account_sees_black(request.user)
        pack = importing.completed(reading=received.reading, deck=deck)
        authoring.replace_draft(deck=deck, pack=pack, revision=revision, keep_black=keep_black)
        reply = replies.WrittenDeck(replies.one_deck(request, deck) | received.report())
        return Response(reply.data, headers={"ETag": draft_tag(deck)})


@extend_schema_view(get=operations.list_versions, post=operations.publish)
class Versions(Route):
    parser_classes = [SmallJSONParser, FormParser, MultiPartParser]

    def get(self, request: Request, id: str) -> Response:
        deck = access.readable_deck(request.user, id)
        query = checked(queries.PageQuery, request.query_params)
        versions = access.readable_versions(request.user, deck)
        found, following = paging.page(request, versions, query, key="number", ordering="-version")
        results = replies.version_values(request, deck, found)
        return Response(replies.VersionPage({"results": results, "next": following}).data)

    def post(self, request: Request, id: str) -> Response:
        deck = access.editable_deck(request.user, id)
        note = checked(queries.NewVersion, request.data)["note"]
        version = publishing.publish(deck=deck, by=account(request), note=note)
        version.refresh_from_db()
        [value] = replies.version_values(request, deck, [version])
        return Response(replies.VersionReply(value).data, 201, headers={"Location": value["export_url"]})
