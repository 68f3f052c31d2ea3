"""A version's cards: as a file, or a few at a time."""

import hashlib
import secrets

from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema_view
from rest_framework.request import Request
from rest_framework.response import Response

from decks import access, exporting
from decks.api import operations, queries
from decks.api.base import Route, checked
from decks.drawing import Shuffle
from decks.formats.writers.pdf.layout import Layout
from decks.models import Deck, Version


class Export(Route):
    extension = "json"

    def get(self, request: Request, id: str) -> HttpResponseBase:
        deck = access.readable_deck(request.user, id)
        query = checked(queries.PrintQuery if self.extension == "pdf" else queries.ExportQuery, request.query_params)
        version: Version | Deck
        if query.get("version") == exporting.DRAFT:
            version, selection = access.editable_deck(request.user, id), queries.selection(request, query)
        else:
            version, selection = queries.chosen(request, deck, query)
        layout = Layout(
            **{name: query[name] for name in ("paper", "width", "height", "save_ink", "box") if name in query}
        )
        export = exporting.Export(version, self.extension, selection, layout)
        return exporting.respond(request, export, attachment=self.extension in ("csv", "tsv", "xlsx"))


def export_as(extension: str) -> type[Export]:
    """A view for each format, so that each is an operation of its own in the schema."""
    view = type(f"Export{extension.upper()}", (Export,), {"extension": extension})
    return extend_schema_view(get=operations.export(extension))(view)


@extend_schema_view(get=operations.draw)
class Draw(Route):
    def get(self, request: Request, id: str) -> Response:
        deck = access.readable_deck(request.user, id)
        query = checked(queries.DrawQuery, request.query_params)
        version, selection = queries.chosen(request, deck, query)
        seed = query["seed"] or secrets.token_hex(6)
        rows = selection.rows(version).order_by()
        # A shuffle's seed is a key, and those have a limit on their length.
        shuffle = Shuffle(hashlib.sha256(seed.encode()).hexdigest())
        order = sorted(rows.values_list("uid", "pk"), key=lambda row: shuffle.place(row[0]))
        end = query["offset"] + query["count"]
        drawn = selection.values(rows.filter(pk__in=[pk for _uid, pk in order[query["offset"] : end]]))
        cards = sorted(drawn, key=lambda card: shuffle.place(card["id"]))
        return Response(
            {"cards": cards, "seed": seed, "version": version.number, "remaining": max(0, len(order) - end)}
        )
