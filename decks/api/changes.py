"""The API view of the library's change feed, which mirrors follow."""

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema_view
from rest_framework.request import Request
from rest_framework.response import Response

from decks.api import openapi, pagination, request_serializers
from decks.api.base import DeckAPIView, validate
from decks.api.exceptions import APIError
from decks.library import change_feed


@extend_schema_view(get=openapi.list_changes)
class ChangeListView(DeckAPIView):
    def get(self, request: Request) -> Response:
        cursor = validate(request_serializers.ChangesQuery, request.query_params)["cursor"]
        number = pagination.unsign_cursor(cursor, "changes") if cursor else 0
        if number > change_feed.last_number():
            raise APIError(410, _("This server has been restored from a backup. Start again without a cursor."))
        found, more = change_feed.since(number)
        results = [{"id": change.slug, "change": "removed" if change.removed else "changed"} for change in found]
        cursor = pagination.sign_cursor(found[-1].number if found else number, "changes")
        return Response({"results": results, "cursor": cursor, "more": more})
