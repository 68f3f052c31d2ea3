"""The API's routes for webhooks, with their serializers and descriptions."""

from typing import Any

from django.db.models import QuerySet
from django.urls import path
from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema_serializer, extend_schema_view
from rest_framework import serializers
from rest_framework.exceptions import Throttled
from rest_framework.request import Request
from rest_framework.response import Response

from accounts import ratelimit
from accounts.models import Scope, Token
from accounts.site_urls import public_url
from decks.api import openapi
from decks.api.base import BaseAPIView, missing_scope, require_user, validate
from decks.api.exceptions import APIError
from decks.api.pagination import paginate
from decks.api.request_serializers import PageQuery, RequestSerializer
from decks.api.response_serializers import ResponseSerializer
from webhooks import subscriptions
from webhooks.models import MAX_URL_LENGTH, SUBSCRIBABLE, Delivery, Event, Format, Webhook

# A token cannot learn through a webhook what it may not read.
SCOPE_OF_EVENT = {
    Event.DECK_PUBLISHED: Scope.DECKS,
    Event.DECK_REMOVED: Scope.DECKS,
    Event.SUGGESTION_CREATED: Scope.DECKS,
    Event.ROOM_OPENED: Scope.ROOMS,
    Event.GAME_FINISHED: Scope.GAMES,
}


def events_field(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.ChoiceField([event.value for event in SUBSCRIBABLE]), **options)


@extend_schema_serializer(component_name="NewWebhook")
class NewWebhookSerializer(RequestSerializer):
    url = serializers.CharField(max_length=MAX_URL_LENGTH, help_text="On a host that the server’s operator allows.")
    events = events_field(min_length=1, required=False, help_text="By default, all that the token’s scopes cover.")
    format = serializers.ChoiceField(Format.values, default="json", help_text="`chat` is a line for Slack or Discord.")


@extend_schema_serializer(component_name="Webhook")
class WebhookSerializer(ResponseSerializer):
    id = serializers.CharField(source="slug")
    address = serializers.CharField(help_text="The URL’s host and its last characters. The rest may be a secret.")
    events = events_field()
    format = serializers.ChoiceField(Format.values)
    active = serializers.BooleanField(help_text="False from an answer of 410 until a test gets through.")
    created_at = serializers.DateTimeField()


@extend_schema_serializer(component_name="AddedWebhook")
class AddedWebhookSerializer(WebhookSerializer):
    url = serializers.CharField()
    secret = serializers.CharField(help_text="For checking signatures. It is not shown again.")


@extend_schema_serializer(component_name="WebhookPage")
class WebhookPageSerializer(ResponseSerializer):
    results = WebhookSerializer(many=True)
    next = serializers.CharField(allow_null=True)


@extend_schema_serializer(component_name="Delivery")
class DeliverySerializer(ResponseSerializer):
    id = serializers.CharField(source="slug", help_text="The request’s `webhook-id`.")
    event = serializers.ChoiceField(Event.values)
    state = serializers.ChoiceField(Delivery.State.values)
    attempts = serializers.IntegerField()
    status = serializers.IntegerField(allow_null=True, help_text="The receiver’s answer to the last attempt.")
    problem = serializers.CharField(help_text=f"Empty, or one of: {', '.join(Delivery.Problem.values)}.")
    created_at = serializers.DateTimeField()
    next_attempt_at = serializers.DateTimeField(source="due_at", allow_null=True)


@extend_schema_serializer(component_name="DeliveryPage")
class DeliveryPageSerializer(ResponseSerializer):
    results = DeliverySerializer(many=True)
    next = serializers.CharField(allow_null=True)


WEBHOOK_ID = OpenApiParameter("webhook_id", {"type": "string", "pattern": "^[-a-zA-Z0-9_]+$"}, OpenApiParameter.PATH)
EXAMPLE = {"url": "https://bot.example.org/parlour", "events": ["room.opened", "game.finished"], "format": "json"}


def operation(
    name: str, summary: str, description: str, responses: dict[int, Any], *parameters: Any, **more: Any
) -> Any:
    errors = (*(openapi.BODY_ERRORS if more.get("request") else [403]), *([404] if WEBHOOK_ID in parameters else []))
    return openapi.operation(
        name, "Webhooks", summary, description, responses, *parameters, errors=errors, token=True, **more
    )


def own_webhook(request: Request, webhook_id: str) -> Webhook:
    if webhook := Webhook.objects.filter(user=require_user(request), slug=webhook_id).first():
        return webhook
    raise APIError(404, _("You have no such webhook."))


def newest_first(request: Request, rows: QuerySet[Any], serializer: type[ResponseSerializer]) -> Response:
    query = validate(PageQuery, request.query_params)
    results, next_url = paginate(request, rows, query, key="created_at", ordering="-created_at")
    return Response(serializer({"results": results, "next": next_url}).data)


class WebhookAPIView(BaseAPIView):
    scope = Scope.WEBHOOKS


@extend_schema_view(
    get=operation(
        "list_webhooks",
        "List your webhooks",
        "Newest first.",
        {200: OpenApiResponse(WebhookPageSerializer, "A page of webhooks.")},
        PageQuery,
    ),
    post=operation(
        "create_webhook",
        "Add a webhook",
        "Its requests are signed as Standard Webhooks says. The token also needs the scope of each event: `decks`, "
        "`rooms` or `games`. Revoking the token removes the webhook.",
        {201: OpenApiResponse(AddedWebhookSerializer, "The webhook, with its secret.")},
        request={"application/json": NewWebhookSerializer},
        examples=openapi.request_examples(EXAMPLE),
    ),
)
class WebhookListView(WebhookAPIView):
    def get(self, request: Request) -> Response:
        return newest_first(request, Webhook.objects.filter(user=require_user(request)), WebhookPageSerializer)

    def post(self, request: Request) -> Response:
        asked, token = validate(NewWebhookSerializer, request.data), request.auth
        assert isinstance(token, Token)
        covered = [event for event in SUBSCRIBABLE if SCOPE_OF_EVENT[event] in token.scopes]
        for event in asked.setdefault("events", covered or SUBSCRIBABLE):
            if event not in covered:
                raise missing_scope(SCOPE_OF_EVENT[event])
        webhook = subscriptions.add(user=token.user, token=token, site=public_url(request, "/"), **asked)
        return Response(AddedWebhookSerializer(webhook).data, status=201, headers={"Cache-Control": "no-store"})


@extend_schema_view(
    get=operation(
        "get_webhook",
        "Read a webhook",
        "Without its secret.",
        {200: OpenApiResponse(WebhookSerializer, "The webhook.")},
        WEBHOOK_ID,
    ),
    delete=operation(
        "delete_webhook",
        "Remove a webhook",
        "Its log goes with it, and what was waiting is not sent.",
        {204: OpenApiResponse(description="Removed.")},
        WEBHOOK_ID,
    ),
)
class WebhookDetailView(WebhookAPIView):
    def get(self, request: Request, webhook_id: str) -> Response:
        return Response(WebhookSerializer(own_webhook(request, webhook_id)).data)

    def delete(self, request: Request, webhook_id: str) -> Response:
        own_webhook(request, webhook_id).delete()
        return Response(status=204)


@extend_schema_view(
    get=operation(
        "list_deliveries",
        "Read a webhook’s log",
        f"The deliveries of the last {subscriptions.LOG_KEPT.days} days, newest first.",
        {200: OpenApiResponse(DeliveryPageSerializer, "A page of deliveries.")},
        WEBHOOK_ID,
        PageQuery,
    )
)
class DeliveryListView(WebhookAPIView):
    def get(self, request: Request, webhook_id: str) -> Response:
        return newest_first(request, own_webhook(request, webhook_id).deliveries.all(), DeliveryPageSerializer)


@extend_schema_view(
    post=operation(
        "test_webhook",
        "Send a test",
        "It is tried once, and the log says what came of it.",
        {202: OpenApiResponse(DeliverySerializer, "The delivery, which is waiting.")},
        WEBHOOK_ID,
        request=None,
    )
)
class SendTestView(WebhookAPIView):
    def post(self, request: Request, webhook_id: str) -> Response:
        webhook = own_webhook(request, webhook_id)
        if wait := ratelimit.hit("webhook_tests", str(webhook.user_id)):
            raise Throttled(wait)
        return Response(DeliverySerializer(subscriptions.send_test(webhook=webhook)).data, status=202)


urlpatterns = [
    path("webhooks/", WebhookListView.as_view(), name="webhooks"),
    path("webhooks/<slug:webhook_id>/", WebhookDetailView.as_view(), name="webhook"),
    path("webhooks/<slug:webhook_id>/deliveries/", DeliveryListView.as_view(), name="webhook_deliveries"),
    path("webhooks/<slug:webhook_id>/test/", SendTestView.as_view(), name="test_webhook"),
]
