"""Resolving the version and cards that a request asks for, and checking that the caller may have them."""

from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _
from rest_framework.request import Request

from accounts import adult as adults
from decks import access
from decks.api.base import require_user
from decks.api.exceptions import APIError
from decks.cards.tags import TagFilter
from decks.models import Deck, Version
from decks.transfer.exporting import ExportSelection


def check_adult(request: Request) -> None:
    """Raises a 403 error unless the caller may see black cards."""
    if not adults.is_enabled():
        raise APIError(403, _("This site has black cards turned off."))
    if request.auth:
        require_user(request)  # which names the scope that the token lacks
    if not adults.account_sees_black(request.user):
        raise APIError(403, _("Black cards need the token of an account that has confirmed being 18 or over."))


def requested_cards(request: Request, query: Mapping[str, Any]) -> ExportSelection:
    """The cards that a `CardsQuery` asks for, if this caller may have them."""
    if query["adult"] != "exclude":
        check_adult(request)
    ids = tuple(sorted({uid.strip() for uid in query.get("cards", "").split(",")} - {""}))
    return ExportSelection(query["side"], query["adult"], ids, TagFilter.parse(query.get("tag", ())))


def requested_version_and_cards(
    request: Request, deck: Deck, query: Mapping[str, Any]
) -> tuple[Version, ExportSelection]:
    """The version and the cards that a `CardsQuery` asks for, if this caller may have them."""
    cards = requested_cards(request, query)
    if deck.latest is None:
        raise APIError(404, _("This deck has no version yet. Publish one with POST versions/, or read draft/."))
    return access.readable_version(request.user, deck, query.get("version")), cards
