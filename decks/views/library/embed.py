"""Drawing cards inside another site's frame, and the oEmbed answer that offers it.

Both read as a visitor would, whoever asks, and use no session or cookie: the place in the shuffle is in the address.
"""

import re
from typing import Any
from urllib.parse import urlencode, urlsplit

from csp.decorators import csp_replace
from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import AnonymousUser
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.template.loader import render_to_string
from django.urls import resolve, reverse
from django.utils.html import format_html
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.http import require_safe

from accounts.branding import reading
from accounts.site_urls import public_url
from decks import access
from decks.cards.tags import TagFilter
from decks.library import drawing
from decks.library.deck_covers import cover_of
from decks.models import Deck, Version
from decks.views.library import card_lists
from decks.views.library.draw import length_class

WIDTH, HEIGHT = 480, 400
# In a sandboxed frame, even the page's own script asks from another origin.
HEADERS = {"Access-Control-Allow-Origin": "*", "X-Robots-Tag": "noindex"}
EMBEDDABLE_PAGES = {"decks:deck", "decks:draw", "decks:embed"}


def shown_to_visitors(deck_id: str) -> tuple[Deck, Version]:
    """The deck and the version that anybody may see, or 404. There is none where the library is for members."""
    if settings.PARLOUR_MEMBERS_ONLY:
        raise Http404
    deck = access.readable_deck(AnonymousUser(), deck_id)
    return deck, access.readable_version(AnonymousUser(), deck)


def embed_address(deck: Deck, tags: TagFilter, **query: str) -> str:
    parameters = urlencode({"tag": tags.terms, **query}, doseq=True)
    return f"{reverse('decks:embed', args=[deck.slug])}?{parameters}".removesuffix("?")


def snippet(request: HttpRequest, deck: Deck, tags: TagFilter, width: int, height: int) -> str:
    """The frame's HTML. It goes into other people's pages, so it holds nothing that a deck's author typed."""
    return format_html(
        '<iframe src="{}" title="{}" width="{}" height="{}" style="border:0;border-radius:16px;max-width:100%" '
        'loading="lazy"></iframe>',
        public_url(request, embed_address(deck, tags)),
        _("Draw cards"),
        width,
        height,
    )


def offer_context(request: HttpRequest, deck: Deck) -> dict[str, Any]:
    """What a deck's page needs to offer the embed. It is empty if a visitor could not see the deck."""
    try:
        shown_to_visitors(deck.slug)
    except Http404:
        return {}
    query = urlencode({"url": public_url(request, deck.get_absolute_url()), "format": "json"})
    return {
        "snippet": snippet(request, deck, TagFilter(), WIDTH, HEIGHT),
        "oembed_url": public_url(request, f"{reverse('decks:oembed')}?{query}"),
    }


@login_not_required  # a frame cannot show the page for signing in
@xframe_options_exempt
# No directive at all, since `*` would leave out a page that is opened from a file.
@csp_replace({"frame-ancestors": None})  # type: ignore[arg-type]
@never_cache
@require_safe
def embed_page(request: HttpRequest, deck_id: str) -> HttpResponse:
    try:
        deck, version = shown_to_visitors(deck_id)
    except Http404:
        return HttpResponse(render_to_string("decks/library/embed.html"), status=404, headers=HEADERS)
    tags, seed = card_lists.chosen_tags(request), request.GET.get("seed", "")
    shuffle = drawing.Shuffle(seed) if re.fullmatch(r"[\w-]{1,64}", seed, re.ASCII) else drawing.Shuffle()
    draw = drawing.draw_after(version, shuffle, request.GET.get("after", ""), tags=tags)
    place = shuffle.place(draw.shuffle.showing)
    context = {
        "deck": deck,
        "version": version,
        "look": cover_of(deck, version),
        "draw": draw,
        "length": length_class(draw.card) if draw.card else "",
        "next": embed_address(deck, tags, seed=shuffle.seed, after=place) if draw.left else embed_address(deck, tags),
    }
    return HttpResponse(render_to_string("decks/library/embed.html", context), headers=HEADERS)


@login_not_required
@never_cache
@require_safe
def oembed(request: HttpRequest) -> HttpResponse:
    if request.GET.get("format", "json") != "json":
        return JsonResponse({"detail": _("The only format is JSON.")}, status=501, headers=HEADERS)
    try:
        deck_id, tags = parse_deck_address(request, request.GET.get("url", ""))
        deck, version = shown_to_visitors(deck_id)
    except Http404:
        return JsonResponse({"detail": _("This deck is not available.")}, status=404, headers=HEADERS)
    width, height = at_most(WIDTH, request.GET.get("maxwidth", "")), at_most(HEIGHT, request.GET.get("maxheight", ""))
    answer = {
        "version": "1.0",
        "type": "rich",
        "title": version.title,
        "provider_name": reading.current().name,
        "provider_url": public_url(request, "/"),
        "html": snippet(request, deck, tags, width, height),
        "width": width,
        "height": height,
    }
    if deck.owner:
        page = reverse("decks:author", args=[deck.owner.username])
        answer |= {"author_name": deck.owner.name, "author_url": public_url(request, page)}
    return JsonResponse(answer, headers=HEADERS)


def parse_deck_address(request: HttpRequest, url: str) -> tuple[str, TagFilter]:
    """The deck's id and the chosen tags in the address of one of a deck's pages on this site, or 404."""
    try:
        parts = urlsplit(url)
        match = resolve(parts.path.removesuffix("/") + "/")
    except ValueError:
        raise Http404 from None
    ours = parts.netloc.lower() in (request.get_host(), urlsplit(public_url(request, "/")).netloc)
    if not (ours and match.view_name in EMBEDDABLE_PAGES):
        raise Http404
    return match.kwargs["deck_id"], card_lists.tags_in(QueryDict(parts.query))


def at_most(size: int, limit: str) -> int:
    return min(size, int(limit[:9]) or size) if limit.isdecimal() else size
