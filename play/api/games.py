"""API views for the caller's finished games."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext_lazy
from drf_spectacular.utils import extend_schema_serializer, extend_schema_view
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.models import Scope
from accounts.site_urls import public_url
from decks.api import card_selection, openapi, pagination
from decks.api.base import BaseAPIView, require_user, validate
from decks.api.request_serializers import KINDS, PageQuery, RequestSerializer, optional_text_field
from decks.api.response_serializers import ResponseSerializer
from play import devices
from play.models import Game, Seat
from play.results import history, recaps
from play.rooms import groups


class GamesQuery(PageQuery):
    group = optional_text_field("Keeps those that you played or hosted in this group.", 40)


class RecapQuery(RequestSerializer):
    adult = serializers.ChoiceField(
        ["exclude", "include"],
        default="exclude",
        help_text="Black cards and their answers. They need an account that has confirmed being 18 or over.",
    )


@extend_schema_serializer(component_name="Place")
class PlaceSerializer(ResponseSerializer):
    name = serializers.CharField()
    rank = serializers.IntegerField(allow_null=True, help_text="Null for somebody who left.")
    score = serializers.IntegerField()
    won = serializers.BooleanField()
    computer = serializers.BooleanField()


@extend_schema_serializer(component_name="Game")
class GameSerializer(ResponseSerializer):
    id = serializers.CharField()
    kind = serializers.ChoiceField(KINDS)
    practice = serializers.BooleanField()
    group = serializers.CharField(allow_null=True, help_text="The id of its group, if you are in that.")
    started_at = serializers.DateTimeField()
    ended_at = serializers.DateTimeField()
    players = PlaceSerializer(many=True, help_text="In finishing order.")
    url = serializers.CharField(help_text="Its recap’s page.")


class GamePageSerializer(ResponseSerializer):
    results = GameSerializer(many=True)
    next = serializers.CharField(allow_null=True)


@extend_schema_serializer(component_name="Answer")
class AnswerSerializer(ResponseSerializer):
    name = serializers.CharField()
    text = serializers.CharField(allow_null=True)
    number = serializers.FloatField(allow_null=True)


@extend_schema_serializer(component_name="Question")
class QuestionSerializer(ResponseSerializer):
    text = serializers.CharField(allow_null=True, help_text="Null if it is hidden, and then it has no answers.")
    hidden = serializers.ChoiceField(["black", "down"], allow_null=True, help_text="A black card, or one taken down.")
    adult = serializers.BooleanField()
    answers = AnswerSerializer(many=True)


@extend_schema_serializer(component_name="Points")
class PointsSerializer(ResponseSerializer):
    name = serializers.CharField()
    points = serializers.IntegerField()


@extend_schema_serializer(component_name="Round")
class RoundSerializer(ResponseSerializer):
    number = serializers.IntegerField()
    outcome = serializers.ChoiceField(["found", "failed", "void"])
    player = serializers.CharField(help_text="Whose round it was: the questioned player, or the Answerer.")
    target = serializers.CharField(allow_null=True, help_text="Whom they answered as, in In Your Head.")
    questions = QuestionSerializer(many=True)
    points = PointsSerializer(many=True)


@extend_schema_serializer(component_name="Recap")
class RecapSerializer(GameSerializer):
    rounds = RoundSerializer(many=True)


EXAMPLE = {
    "id": "5f0c9a1e7b3d2c8e4a61",
    "kind": "personal",
    "practice": False,
    "group": None,
    "started_at": openapi.EXAMPLE_TIME,
    "ended_at": "2026-05-01T12:25:00Z",
    "players": [{"name": "Maya", "rank": 1, "score": 4, "won": True, "computer": False}],
    "url": "https://parlour.example.org/games/5f0c9a1e7b3d2c8e4a61/",
}
EXAMPLE_ANSWER = {"name": "Maya", "text": "Tea", "number": None}
EXAMPLE_ROUND = {
    "number": 1,
    "outcome": "found",
    "player": "Maya",
    "target": "Bo",
    "questions": [{"text": "Tea or coffee?", "hidden": None, "adult": False, "answers": [EXAMPLE_ANSWER]}],
    "points": [{"name": "Maya", "points": 1}],
}

list_games = openapi.operation(
    "list_games",
    "Playing",
    "List your games",
    "The finished games that you played or hosted, newest first.",
    {200: openapi.example_response(GamePageSerializer, "A page of games.", {"results": [EXAMPLE], "next": None})},
    GamesQuery,
    token=True,
)
get_game = openapi.operation(
    "get_game",
    "Playing",
    "Read a game’s recap",
    "Black cards are hidden unless you ask for them, even if you played with them.",
    {200: openapi.example_response(RecapSerializer, "The recap.", EXAMPLE | {"rounds": [EXAMPLE_ROUND]})},
    openapi.path_id("key", "5f0c9a1e7b3d2c8e4a61"),
    RecapQuery,
    token=True,
)


def own_games(request: Request) -> QuerySet[Game]:
    return history.games(devices.identify_account(require_user(request).pk)).exclude(ended_at=None)


def places_data(seats: Sequence[Seat]) -> list[dict[str, Any]]:
    players = recaps.PlayersBySeat(seats)
    return [
        {
            "name": players[seat.number].name,
            "rank": rank or None,
            "score": seat.score,
            "won": seat.won,
            "computer": seat.bot,
        }
        for seat, rank in recaps.rank_seats(seats)
    ]


def games_data(request: Request, games: Sequence[Game]) -> list[dict[str, Any]]:
    seats = defaultdict(list)
    for seat in Seat.objects.filter(game__in=games).order_by("number"):
        seats[seat.game_id].append(seat)
    group_ids = dict(groups.joined_or_hosted_by(request.user).values_list("circle", "slug"))
    return [
        {name: getattr(game, name) for name in ("kind", "practice", "started_at", "ended_at")}
        | {"id": game.key, "group": group_ids.get(game.circle), "players": places_data(seats[game.key])}
        | {"url": public_url(request, game.get_absolute_url())}
        for game in games
    ]


def answer_data(player: recaps.Player, given: str | int | None) -> dict[str, Any]:
    number = given / 100 if isinstance(given, int) else None  # it is stored in hundredths
    return {"name": player.name, "text": given if isinstance(given, str) else None, "number": number}


def round_data(played: recaps.Round) -> dict[str, Any]:
    return {
        "number": played.number,
        "outcome": played.outcome,
        "player": played.chair.name,
        "target": played.target.name if played.target else None,
        "questions": [
            {
                "text": question.side.text or None,
                "hidden": question.side.hidden or None,
                "adult": question.side.black,
                "answers": [answer_data(*answer) for answer in question.answers],
            }
            for question in played.questions
        ],
        "points": [{"name": player.name, "points": points} for player, points in played.points],
    }


@extend_schema_view(get=list_games)
class GameListView(BaseAPIView):
    scope = Scope.GAMES

    def get(self, request: Request) -> Response:
        query, games = validate(GamesQuery, request.query_params), own_games(request)
        if query["group"]:
            circles = groups.joined_or_hosted_by(request.user).filter(slug=query["group"]).values("circle")
            games = games.filter(circle__in=circles)
        found, next_url = pagination.paginate(request, games, query, key="ended_at", ordering="-game")
        return Response(GamePageSerializer({"results": games_data(request, found), "next": next_url}).data)


@extend_schema_view(get=get_game)
class GameDetailView(BaseAPIView):
    scope = Scope.GAMES
    not_found_message = gettext_lazy("There is no such finished game, or you were not in it.")

    def get(self, request: Request, key: str) -> Response:
        game = get_object_or_404(own_games(request), pk=key)
        if adult := validate(RecapQuery, request.query_params)["adult"] == "include":
            card_selection.check_adult(request)
        # Having played is not enough, since a program may show what it reads to anybody.
        recap = recaps.build_recap(game, played=False, adult=adult)
        data = games_data(request, [game])[0] | {"rounds": [round_data(played) for played in recap.rounds]}
        return Response(RecapSerializer(data).data)
