"""What became of listed decks."""

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema_view
from rest_framework.request import Request
from rest_framework.response import Response

from decks import changes
from decks.api import operations, paging, queries
from decks.api.base import Route, checked
from decks.api.errors import Failure


@extend_schema_view(get=operations.list_changes)
class Changes(Route):
    def get(self, request: Request) -> Response:
        cursor = checked(queries.ChangesQuery, request.query_params)["cursor"]
        number = paging.unseal(cursor, "changes") if cursor else 0
        if number > changes.last_number():
            raise Failure(410, _("This server has been restored from a backup. Start again without a cursor."))
        found, more = changes.since(number)
        results = [{"id": change.slug, "change": "removed" if change.removed else "changed"} for change in found]
        cursor = paging.seal(found[-1].number if found else number, "changes")
        return Response({"results": results, "cursor": cursor, "more": more})
