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
from decks import access, pack
from decks.caching.pages import cached_page
from decks.caching.results import cached
from decks.collaboration import translating
from decks.library import card_counts, deck_cards, favourites, languages, search
from decks.library.deck_covers import cover_of
from decks.models import Deck, Version, Visibility
from decks.models.columns import AUDIENCES
from decks.models.library import Favourite
from decks.moderation import decisions
from decks.pack import License
from decks.stats import play_counts
from decks.views.library import card_lists, cover_picture, embed

PAGE_SIZE = 24


@cached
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
    words, tags = pack.tidy(request.GET.get("q", "")[: search.MAX_QUERY_LENGTH]), card_lists.chosen_tags(request)
    selection = deck_cards.select(version, words=words, tags=tags, adult=sees_black)
    page = Paginator(selection.ids, PAGE_SIZE).get_page(request.GET.get("page", "")[:9])
    cards = deck_cards.read(list(page), adult=sees_black)
    return {
        "cards": cards,
        "two_sided": any(card.extended for card in cards),
        "page": page,
        "pages": page.paginator.get_elided_page_range(page.number, on_each_side=1, on_ends=1),
        "counts": counts,
        "size": sum(counts),
        "sees_black": sees_black,
        "words": words,
        "chosen_tags": tags.terms,
        **card_lists.chips_context(selection.tag_counts, tags),
    }


@require_safe
@cached_page
def deck_page(request: HttpRequest, deck_id: str) -> HttpResponse:
    deck = access.readable_deck(request.user, deck_id)
    version = access.shown_version(request.user, deck)
    listed, is_author = is_listed(deck), access.is_author(request.user, deck)
    if is_author:
        play_counts.count_pending_games(deck)
    details = version or deck
    playable = not deck.taken_down and (deck.owner is None or deck.owner.is_active)
    may_copy = playable and (is_author or details.license != License.RESERVED)
    related = languages.relatives(request.user, [deck.pk])[deck.pk]
    context = {
        "editions": languages.editions(languages.edition_of(deck, details), related),
        "original": related.original,
        "chooses_translations": not is_author and translating.may_choose(request.user, deck),
        "deck": deck,
        "version": version,
        "details": details,
        "listed": listed,
        "is_author": is_author,
        "playable": playable,
        "look": cover_of(deck, details),
        "audiences": {name: AUDIENCES[name] for name in details.audience},
        "targets": card_lists.adding_targets(request, [details.kind] if may_copy else []),
        "picture": version and public_url(request, cover_picture.picture_address(deck, version)),
        "by_link": deck.visibility == Visibility.LINK,
        "may_copy": may_copy,
        "liked": request.user.is_authenticated and Favourite.objects.filter(user=request.user, deck=deck).exists(),
        "source": listed_fork_source(deck),
        "address": public_url(request, deck.get_absolute_url()),
        **embed.offer_context(request, deck),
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
