"""The page that draws a deck's cards one at a time, for playing without a room."""

import json
from dataclasses import asdict
from datetime import timedelta
from typing import Any
from urllib.parse import urlencode

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from accounts import adult
from accounts.request_types import HtmxRequest
from decks import access
from decks.caching.pages import holds_no_secrets
from decks.caching.results import cached
from decks.cards.tags import TagFilter
from decks.library import card_counts, deck_cards, drawing
from decks.models import Version
from decks.pack import Card
from decks.views.library import card_lists

COOKIE_NAME, TAGS_COOKIE_NAME = "drawn", "drawn-by-tags"
SIDE_CHOICES = {"standard": _("Standard"), "extended": _("Extended"), "mixed": _("Mixed")}


def cookie_for(request: HttpRequest, tags: TagFilter) -> dict[str, Any]:
    """The cookie's key and salt. Drawing by tags has a shuffle of its own, which starts afresh when the tags change."""
    return {"key": TAGS_COOKIE_NAME if tags else COOKIE_NAME, "salt": "\n".join([request.path, *tags.terms])}


def read_cookie(request: HttpRequest, tags: TagFilter) -> tuple[drawing.Shuffle, str]:
    """The device's shuffle and chosen side. They are not in the session, so signing in or out repeats no card."""
    saved = request.get_signed_cookie(default="", **cookie_for(request, tags))
    if not saved:
        return drawing.Shuffle(), "standard"
    shuffle, side = json.loads(saved)
    return drawing.Shuffle(**shuffle), side


def length_class(card: Card) -> str:
    """The CSS class that gives a long card smaller type, judged by its longer side."""
    length = max(len(side.text) + sum(map(len, side.choices)) // 2 for side in card.sides)
    return "longer" if length > 180 else "long" if length > 90 else ""


@cached
def options_context(version: Version, tags: TagFilter, *, adult: bool) -> dict[str, Any]:
    chips = card_lists.chips_context(deck_cards.tag_counts(version, adult=adult), tags)
    return {"counts": card_counts.for_version(version), **chips}


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
@holds_no_secrets
def draw_page(request: HtmxRequest, deck_id: str) -> HttpResponse:
    deck = access.readable_deck(request.user, deck_id)
    version = access.readable_version(request.user, deck)
    tags, sees_black = card_lists.chosen_tags(request), adult.sees_black(request)
    address = f"{request.path}?{urlencode({'tag': tags.terms}, doseq=True)}".removesuffix("?")
    shuffle, side = read_cookie(request, tags)
    if (wanted := request.POST.get("side") or request.GET.get("side", "")) in SIDE_CHOICES:
        side = wanted
    move = request.POST.get("move")
    if move == "shuffle":
        shuffle = drawing.Shuffle()
    draw = drawing.draw(
        version, shuffle, advance=move == "next", extended=side == "extended", adult=sees_black, tags=tags
    )
    if request.method == "POST" and not request.htmx:
        response: HttpResponse = redirect(address)
    else:
        context = {
            "deck": deck,
            "version": version,
            "draw": draw,
            "length": length_class(draw.card) if draw.card else "",
            "side": side,
            "sides": SIDE_CHOICES,
            "turned": side == "extended" or (side == "mixed" and draw.heads),
            "address": address,
            "chosen_tags": tags.terms,
        }
        if not request.htmx:
            context |= options_context(version, tags, adult=sees_black)
        response = render(
            request, "decks/library/draw.html#dealt" if request.htmx else "decks/library/draw.html", context
        )
    response["X-Robots-Tag"] = "noindex"
    response.set_signed_cookie(
        **cookie_for(request, tags),
        value=json.dumps([asdict(draw.shuffle), side], separators=(",", ":")),
        path=request.path,
        max_age=timedelta(days=365),
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response
