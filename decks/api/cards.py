"""API views that export a deck's cards as a file, or draw a few at a time."""

import hashlib
import secrets

from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema_view
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.request_limits import Limits, Work
from decks import access
from decks.api import card_selection, openapi, request_serializers
from decks.api.base import DeckAPIView, validate_query
from decks.caching.results import cached
from decks.formats.writers.pdf.layout import Layout
from decks.library.drawing import Shuffle
from decks.models import Deck, Version
from decks.transfer import exporting, file_response


class ExportView(DeckAPIView):
    extension = "json"

    def get(self, request: Request, id: str) -> HttpResponseBase:
        deck = access.readable_deck(request.user, id)
        query = validate_query(
            request_serializers.PrintQuery if self.extension == "pdf" else request_serializers.ExportQuery,
            request.query_params.urlencode(),
        )
        version: Version | Deck
        if query.get("version") == exporting.DRAFT:
            version, selection = access.editable_deck(request.user, id), card_selection.requested_cards(request, query)
        else:
            version, selection = card_selection.requested_version_and_cards(request, deck, query)
        layout = Layout(
            **{name: query[name] for name in ("paper", "width", "height", "save_ink", "box") if name in query}
        )
        export = exporting.Export(version, self.extension, selection, layout)
        return file_response.serve_export(request, export, attachment=self.extension in ("csv", "tsv", "xlsx"))


def export_view_for(extension: str) -> type[ExportView]:
    """A view class for one format, so that each format is its own operation in the OpenAPI document."""
    view = type(f"Export{extension.upper()}", (ExportView,), {"extension": extension})
    if extension in ("pdf", "xlsx"):
        view = Limits(work=Work.HEAVY)(view)
    return extend_schema_view(get=openapi.export(extension))(view)


@cached
def selected_ids(version: Version, selection: exporting.ExportSelection) -> list[tuple[str, int, bool]]:
    """Each selected card's id, its row's id, and whether it is black."""
    return list(selection.rows(version).order_by().values_list(*["uid", "pk", "black"]))


@extend_schema_view(get=openapi.draw)
class DrawView(DeckAPIView):
    def get(self, request: Request, id: str) -> Response:
        deck = access.readable_deck(request.user, id)
        query = validate_query(request_serializers.DrawQuery, request.query_params.urlencode())
        version, selection = card_selection.requested_version_and_cards(request, deck, query)
        seed = query["seed"] or secrets.token_hex(6)
        # The seed is hashed because `Shuffle` uses it as a hash key, whose length is limited.
        shuffle = Shuffle(hashlib.sha256(seed.encode()).hexdigest())
        order = sorted(selected_ids(version, selection), key=lambda row: shuffle.place(row[0]))
        end = query["offset"] + query["count"]
        drawn = selection.values(access.cards_by_id({pk: black for _uid, pk, black in order[query["offset"] : end]}))
        cards = sorted(drawn, key=lambda card: shuffle.place(card["id"]))
        return Response(
            {"cards": cards, "seed": seed, "version": version.number, "remaining": max(0, len(order) - end)}
        )
