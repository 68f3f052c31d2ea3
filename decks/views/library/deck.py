"""A deck's public page, and marking the deck as a favourite or as featured."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from accounts import adult
from accounts.request_types import SignedInRequest
from accounts.site_urls import public_url
from decks import access
from decks.library import card_counts, favourites
from decks.models import Deck, Version, Visibility
from decks.models.library import Favourite
from decks.moderation import decisions
from decks.pack import License
from decks.stats import play_counts

PAGE_SIZE = 60


def is_listed(deck: Deck) -> bool:
    return access.listed_decks().filter(pk=deck.pk).exists()


def listed_deck(request: HttpRequest, deck_id: str) -> Deck:
    deck = access.readable_deck(request.user, deck_id)
    if not is_listed(deck):
        raise Http404
    return deck


def listed_fork_source(deck: Deck) -> Deck | None:
    """The deck that this one was forked from, if it is listed. An unlisted deck's URL must not be revealed."""
    if not deck.forked_from_id:
        return None
    return access.listed_decks().filter(versions=deck.forked_from_id).select_related("approved").first()


def cards_context(request: HttpRequest, version: Version) -> dict[str, Any]:
    sees_black, counts = adult.sees_black(request), card_counts.for_version(version)
    total = counts.cards + counts.black * sees_black
    # Paginating a range avoids a second query to count the cards.
    page = Paginator(range(total), PAGE_SIZE).get_page(request.GET.get("page", "")[:9])
    start = (page.number - 1) * PAGE_SIZE
    cards = access.as_cards(access.version_cards(version, adult=sees_black)[start : start + PAGE_SIZE])
    return {
        "cards": cards,
        "two_sided": any(card.extended for card in cards),
        "page": page,
        "pages": page.paginator.get_elided_page_range(page.number, on_each_side=1, on_ends=1),
        "counts": counts,
        "size": sum(counts),
        "sees_black": sees_black,
    }


@require_safe
def deck_page(request: HttpRequest, deck_id: str) -> HttpResponse:
    deck = access.readable_deck(request.user, deck_id)
    version = access.shown_version(request.user, deck)
    listed, is_author = is_listed(deck), access.is_author(request.user, deck)
    if is_author:
        play_counts.count_pending_games(deck)
    details = version or deck
    context = {
        "deck": deck,
        "version": version,
        "details": details,
        "listed": listed,
        "is_author": is_author,
        "playable": not deck.taken_down and (deck.owner is None or deck.owner.is_active),
        "by_link": deck.visibility == Visibility.LINK,
        "may_copy": is_author or details.license != License.RESERVED,
        "liked": request.user.is_authenticated and Favourite.objects.filter(user=request.user, deck=deck).exists(),
        "source": listed_fork_source(deck),
        "address": public_url(request, deck.get_absolute_url()),
    }
    response = render(
        request, "decks/library/deck.html", context | (cards_context(request, version) if version else {})
    )
    if not listed:
        response["X-Robots-Tag"] = "noindex"
    return response


@require_POST
@login_required
def favourite(request: SignedInRequest, deck_id: str) -> HttpResponse:
    deck = listed_deck(request, deck_id)
    liked = request.POST.get("favourite") != "off"
    (favourites.add if liked else favourites.remove)(user=request.user, deck=deck)
    if not request.htmx:
        return redirect(deck)
    deck.refresh_from_db(fields=["likes"])
    return render(request, "decks/library/deck.html#favourite", {"deck": deck, "liked": liked})


@require_POST
@login_required
def feature(request: SignedInRequest, deck_id: str) -> HttpResponse:
    deck = listed_deck(request, deck_id)
    featured = request.POST.get("featured") != "off"
    decisions.set_featured(deck=deck, by=request.user, featured=featured)
    messages.success(request, _("This deck is now featured.") if featured else _("This deck is no longer featured."))
    return redirect(deck)
