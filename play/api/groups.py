"""API views for the caller's groups."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext_lazy
from drf_spectacular.utils import extend_schema_serializer, extend_schema_view
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.models import Scope
from accounts.site_urls import public_url
from decks.api import openapi, pagination
from decks.api.base import BaseAPIView, validate
from decks.api.request_serializers import PageQuery
from decks.api.response_serializers import ResponseSerializer
from play.models import Group
from play.results import standings
from play.rooms import groups
from play.social import evenings, schedule


@extend_schema_serializer(component_name="GroupSummary")
class GroupSummarySerializer(ResponseSerializer):
    id = serializers.CharField()
    name = serializers.CharField()
    hosting = serializers.BooleanField(help_text="Whether you may open its room.")
    url = serializers.CharField(help_text="Its page, where anyone who has the link can join.")


class GroupPageSerializer(ResponseSerializer):
    results = GroupSummarySerializer(many=True)
    next = serializers.CharField(allow_null=True)


@extend_schema_serializer(component_name="Standing")
class StandingSerializer(ResponseSerializer):
    name = serializers.CharField()
    games = serializers.IntegerField()
    wins = serializers.IntegerField()
    points = serializers.IntegerField()


@extend_schema_serializer(component_name="Group")
class GroupSerializer(GroupSummarySerializer):
    room = serializers.CharField(allow_null=True, help_text="The code of its open room.")
    next_evening = serializers.DateTimeField(allow_null=True)
    standings = StandingSerializer(many=True, help_text="Best first.")


EXAMPLE_SUMMARY = {
    "id": "9b2e61c04fa7d3e85c10",
    "name": "Fridays",
    "hosting": True,
    "url": "https://parlour.example.org/g/9b2e61c04fa7d3e85c10/",
}
EXAMPLE_STANDINGS = [{"name": "Maya", "games": 6, "wins": 3, "points": 31}]
EXAMPLE = EXAMPLE_SUMMARY | {"room": None, "next_evening": openapi.EXAMPLE_TIME, "standings": EXAMPLE_STANDINGS}

list_groups = openapi.operation(
    "list_groups",
    "Playing",
    "List your groups",
    "Those that you host or have joined, newest first.",
    {200: openapi.example_response(GroupPageSerializer, "A page.", {"results": [EXAMPLE_SUMMARY], "next": None})},
    PageQuery,
    token=True,
)
get_group = openapi.operation(
    "get_group",
    "Playing",
    "Read a group’s standings",
    "For its members and hosts. Practice games do not count.",
    {200: openapi.example_response(GroupSerializer, "The group.", EXAMPLE)},
    openapi.path_id("slug", "9b2e61c04fa7d3e85c10"),
    token=True,
)


def summaries(request: Request, found: list[Group]) -> list[dict[str, Any]]:
    hosted = set(groups.hosted_by(request.user).values_list("pk", flat=True))
    return [
        {
            "id": group.slug,
            "name": group.name,
            "hosting": group.pk in hosted,
            "url": public_url(request, group.get_absolute_url()),
        }
        for group in found
    ]


@extend_schema_view(get=list_groups)
class GroupListView(BaseAPIView):
    scope = Scope.GAMES

    def get(self, request: Request) -> Response:
        query, own = validate(PageQuery, request.query_params), groups.joined_or_hosted_by(request.user)
        found, next_url = pagination.paginate(request, own, query, key="id", ordering="-group")
        return Response(GroupPageSerializer({"results": summaries(request, found), "next": next_url}).data)


@extend_schema_view(get=get_group)
class GroupDetailView(BaseAPIView):
    scope = Scope.GAMES
    not_found_message = gettext_lazy("There is no such group, or you are not in it.")

    def get(self, request: Request, slug: str) -> Response:
        group = get_object_or_404(groups.joined_or_hosted_by(request.user), slug=slug)
        coming = schedule.next_occurrence(evenings.find(group), timezone.now())
        data = summaries(request, [group])[0] | {
            "room": groups.open_room_code(group),
            "next_evening": coming.starts if coming else None,
            "standings": standings.for_group(group),
        }
        return Response(GroupSerializer(data).data)
