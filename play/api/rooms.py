"""API views that open a room, and tell its host how the game stands."""

from functools import partial
from typing import Any

from django.urls import reverse
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema_serializer, extend_schema_view
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.models import Scope, User
from accounts.request_limits import Limits, Work
from accounts.site_urls import public_root, public_url
from decks.api import openapi
from decks.api.base import BaseAPIView, check_rate, require_user
from decks.api.exceptions import APIError
from decks.api.request_serializers import KINDS
from decks.api.response_serializers import ResponseSerializer, string_list_field
from decks.errors import Refused
from play import devices, models
from play.api import room_settings
from play.live.db_threads import DatabaseUnavailable
from play.live.live_room import RoomClosed
from play.rendering import refusals
from play.results.favourite_characters import favourite_of
from play.rooms import gateway, groups, lifecycle, lookup
from play.rules.base import MoveRefused
from play.rules.room.events import Join
from play.rules.room.state import MAX_NAME, Room
from play.rules.room.view import RoomViews
from play.social import evenings


@extend_schema_serializer(component_name="RoomLinks")
class RoomLinksSerializer(ResponseSerializer):
    code = serializers.CharField()
    url = serializers.CharField(help_text="Where players join, and where the host finds their seat once signed in.")
    screen_url = serializers.CharField(help_text="The shared screen.")


@extend_schema_serializer(component_name="RoomPlayer")
class RoomPlayerSerializer(ResponseSerializer):
    name = serializers.CharField(help_text="Empty for somebody who has taken their name out of the game.")
    score = serializers.IntegerField()
    table = serializers.IntegerField(allow_null=True, help_text="Counted from 1. Null in the lobby.")


@extend_schema_serializer(component_name="Room")
class RoomSerializer(RoomLinksSerializer):
    kind = serializers.ChoiceField(KINDS)
    phase = serializers.ChoiceField(["lobby", "playing", "over"])
    players = RoomPlayerSerializer(many=True)
    games = string_list_field("The ids of the games that have just ended here, one for each table.")


EXAMPLE_LINKS = {
    "code": "KWXRT",
    "url": "https://parlour.example.org/r/KWXRT/",
    "screen_url": "https://parlour.example.org/r/KWXRT/screen/",
}
EXAMPLE_PLAYERS = [{"name": "Maya", "score": 4, "table": 1}]
EXAMPLE = EXAMPLE_LINKS | {"kind": "number", "phase": "playing", "players": EXAMPLE_PLAYERS, "games": []}

open_room = openapi.operation(
    "open_room",
    "Playing",
    "Open a room",
    "The token’s owner is its host, and has a seat unless `watch` is set. Every setting has a default.",
    {
        200: openapi.example_response(RoomLinksSerializer, "The group’s room was open already.", EXAMPLE_LINKS),
        201: openapi.example_response(RoomLinksSerializer, "The new room.", EXAMPLE_LINKS),
    },
    errors=openapi.BODY_ERRORS,
    token=True,
    request=room_settings.NewRoomSerializer,
    examples=openapi.request_examples({"decks": ["by-the-numbers"], "timers": "brisk", "watch": True}),
)
get_room = openapi.operation(
    "get_room",
    "Playing",
    "Read a room’s scores",
    "For its hosts. It holds what the score pad shows, and no card or answer.",
    {200: openapi.example_response(RoomSerializer, "The room.", EXAMPLE)},
    openapi.path_id("code", "KWXRT"),
    token=True,
)


def links(request: Request, code: str) -> dict[str, str]:
    table, screen = (public_url(request, reverse(f"play:{page}", args=[code])) for page in ("table", "screen"))
    return {"code": code, "url": table, "screen_url": screen}


def opened_response(request: Request, code: str, status: int = 201) -> Response:
    location = public_url(request, reverse("play_api:room", args=[code]))
    return Response(RoomLinksSerializer(links(request, code)).data, status, headers={"Location": location})


def host_event(user: User, name: str, settings: dict[str, Any]) -> Join:
    who = devices.identify_account(user.pk)
    name = settings.get("name") or name[:MAX_NAME]
    return Join(who, name, watching=settings.get("watch", False), cohost=True, character=favourite_of(who))


def players_data(room: Room) -> list[dict[str, Any]]:
    """The rows of every table's score pad, as anybody in the room sees them."""
    if not room.tables:
        return [{"name": member.name, "score": 0, "table": None} for member in room.party.players]
    views = RoomViews(room)
    return [
        {"name": row.person.name, "score": row.score, "table": number}
        for number in range(1, len(room.tables) + 1)
        for row in views.table_view(number).scores.rows
    ]


def hosted_room(user: User, code: str) -> Room:
    """The state of a room that the account opened, is hosting, or whose group it hosts. Else raises `RoomClosed`."""
    rooms = models.Room.objects.filter(code=code, closed_at=None)
    hosts_group = rooms.filter(circle__in=groups.hosted_by(user).order_by().values("circle")).exists()
    if not (hosts_group or lookup.open_rooms_of(user).filter(code=code).exists()):
        raise RoomClosed
    room = gateway.get_state(code)
    own = [member for member in room.party.members if member.user == user.pk and not member.gone]
    if not (hosts_group or any(member.opener or member.seat == room.party.host for member in own)):
        raise RoomClosed
    return room


class RoomAPIView(BaseAPIView):
    scope = Scope.ROOMS

    def handle_exception(self, exc: Exception) -> Response:
        match exc:
            case RoomClosed():
                exc = APIError(404, _("No open room has this code, or you are not its host."))
            case DatabaseUnavailable():
                exc = APIError(503, refusals.translate(exc))
            case MoveRefused():
                exc = Refused(refusals.translate(exc))
        return super().handle_exception(exc)


@extend_schema_view(post=open_room)
class RoomListView(RoomAPIView):
    stores_own_reply = True

    def post(self, request: Request) -> Response:
        user, settings = require_user(request), room_settings.read(request.data)
        site = public_root(request)
        if "group" in settings:
            # A group has one room at a time, so doing this again opens no other.
            response = self.open_for_group(request, user, settings, site)
            self.store_reply(lambda: response)
            return response
        form = room_settings.as_form(settings, user)
        check_rate("rooms", user)
        host = host_event(user, user.name, settings)
        code = lifecycle.open_room(
            site=site,
            setup=form.setup(),
            host=host,
            hosting_open=host.watching,  # a bot never comes to start the game, so a player may at once
            classroom=form.is_classroom(),
            in_commit=lambda code: self.store_reply(partial(opened_response, request, code)),
        )
        return opened_response(request, code)

    def open_for_group(self, request: Request, user: User, settings: dict[str, Any], site: str) -> Response:
        if (group := groups.hosted_by(user).filter(slug=settings["group"]).first()) is None:
            raise Refused(_("You host no group with that id."), field="group")
        if code := groups.open_room_code(group):
            return opened_response(request, code, 200)
        check_rate("rooms", user)
        host = host_event(user, groups.name_at_table(group, user), settings)
        code = evenings.open_room(group=group, by=user, host=host, site=site, hosting_open=host.watching)
        return opened_response(request, code)


@Limits(work=Work.GAME)
@extend_schema_view(get=get_room)
class RoomDetailView(RoomAPIView):
    def get(self, request: Request, code: str) -> Response:
        room = hosted_room(require_user(request), lookup.normalize_code(code))
        data = {
            **links(request, room.party.code),
            "kind": room.party.setup.kind,
            "phase": room.phase,
            "players": players_data(room),
            "games": [table.key for table in room.tables if table.over],
        }
        return Response(RoomSerializer(data).data)
