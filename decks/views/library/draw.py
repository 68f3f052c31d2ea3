"""The page that draws a deck's cards one at a time, for playing without a room."""

import json
from dataclasses import asdict
from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from accounts import adult
from accounts.request_types import HtmxRequest
from decks import access
from decks.library import card_counts, drawing
from decks.pack import Card

COOKIE_NAME = "drawn"
SIDE_CHOICES = {"standard": _("Standard"), "extended": _("Extended"), "mixed": _("Mixed")}


def read_cookie(request: HttpRequest) -> tuple[drawing.Shuffle, str]:
    """The device's shuffle and chosen side. They are not in the session, so signing in or out repeats no card."""
    saved = request.get_signed_cookie(COOKIE_NAME, default="", salt=request.path)
    if not saved:
        return drawing.Shuffle(), "standard"
    shuffle, side = json.loads(saved)
    return drawing.Shuffle(**shuffle), side


def length_class(card: Card) -> str:
    """The CSS class that gives a long card smaller type, judged by its longer side."""
    length = max(len(side.text) + sum(map(len, side.choices)) // 2 for side in card.sides)
    return "longer" if length > 180 else "long" if length > 90 else ""


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def draw_page(request: HtmxRequest, deck_id: str) -> HttpResponse:
    deck = access.readable_deck(request.user, deck_id)
    version = access.readable_version(request.user, deck)
    shuffle, side = read_cookie(request)
    if (wanted := request.POST.get("side") or request.GET.get("side", "")) in SIDE_CHOICES:
        side = wanted
    move = request.POST.get("move")
    if move == "shuffle":
        shuffle = drawing.Shuffle()
    draw = drawing.draw(
        version, shuffle, advance=move == "next", extended=side == "extended", adult=adult.sees_black(request)
    )
    if request.method == "POST" and not request.htmx:
        response: HttpResponse = redirect(request.path)
    else:
        context = {
            "deck": deck,
            "version": version,
            "draw": draw,
            "length": length_class(draw.card) if draw.card else "",
            "side": side,
            "sides": SIDE_CHOICES,
            "turned": side == "extended" or (side == "mixed" and draw.heads),
            "counts": card_counts.for_version(version),
        }
        response = render(
            request, "decks/library/draw.html#dealt" if request.htmx else "decks/library/draw.html", context
        )
    response["X-Robots-Tag"] = "noindex"
    response.set_signed_cookie(
        COOKIE_NAME,
        json.dumps([asdict(draw.shuffle), side], separators=(",", ":")),
        salt=request.path,
        path=request.path,
        max_age=timedelta(days=365),
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response
