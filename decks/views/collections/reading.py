"""The list of collections, a collection's page, and its download."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts import adult, ratelimit
from accounts.request_limits import Limits, Work
from accounts.request_types import Visitor
from accounts.site_urls import public_url
from decks.caching.pages import cached_page
from decks.collaboration import collection_edits
from decks.errors import Refused
from decks.library import card_counts, collections
from decks.library.collections import ShownCollection
from decks.models import Deck, Version, Visibility
from decks.models.collections import DeckCollection
from decks.models.columns import kind_choices
from decks.transfer import collection_zip
from decks.views.pagination import get_page

PAGE_SIZE = 24


@dataclass(frozen=True)
class DeckCover:
    deck: Deck
    details: Version | Deck
    cards: int = 0


def with_covers(user: Visitor, shown: list[ShownCollection]) -> list[tuple[ShownCollection, list[DeckCover]]]:
    details = collections.details_by_deck(user, [deck for each in shown for deck in each.decks[:4]])
    return [(each, [DeckCover(deck, details[deck.pk]) for deck in each.decks[:4]]) for each in shown]


@require_safe
@cached_page
def collection_list(request: HttpRequest) -> HttpResponse:
    user = request.user
    page = get_page(request, collections.listed_collections(), PAGE_SIZE)
    own = collections.own_collections(user) if user.is_authenticated and page.number == 1 else []
    context = {
        "page": page,
        "listed": with_covers(user, collections.summaries(user, page)),
        "own": with_covers(user, collections.summaries(user, own)),
    }
    return render(request, "decks/collections/list.html", context)


def playable_versions(user: Visitor, collection: DeckCollection) -> list[tuple[Deck, Version]]:
    decks = list(collections.playable_decks(user, collection))
    versions = collections.shown_versions(user, decks)
    return [(deck, version) for deck in decks if (version := versions[deck.pk])]


def unlisted_decks(collection: DeckCollection, covers: Iterable[DeckCover]) -> list[DeckCover]:
    """Those of a public collection's decks that its visitors do not see."""
    if collection.visibility != Visibility.PUBLIC:
        return []
    shared = set(collections.shared_decks(collection).values_list("pk", flat=True))
    return [cover for cover in covers if cover.deck.pk not in shared]


@require_safe
@cached_page
def collection_page(request: HttpRequest, collection_id: str) -> HttpResponse:
    user = request.user
    collection = collections.readable_collection(user, collection_id)
    shown = collections.as_shown(user, collection, collections.shown_decks(user, collection))
    details, playable = collections.details_by_deck(user, shown.decks), playable_versions(user, collection)
    counts = card_counts.for_versions(version for _deck, version in playable)
    sees_black = adult.sees_black(request)
    sizes = {deck.pk: counts[version.pk].cards + counts[version.pk].black * sees_black for deck, version in playable}
    covers = [DeckCover(deck, details[deck.pk], sizes.get(deck.pk, 0)) for deck in shown.decks]
    games = defaultdict(list)
    for deck, version in playable:
        games[version.kind].append(deck.slug)
    is_owner = collections.is_owner(user, collection)
    listed = collections.listed_collections().filter(pk=collection.pk).exists()
    context = {
        "collection": collection,
        "shown": shown,
        "covers": covers,
        "size": sum(sizes.values()),
        "games": [(kind_choices()[kind], deck_ids) for kind, deck_ids in games.items()],
        "is_owner": is_owner,
        "unshared": collection_edits.unshared_own_decks(collection) if is_owner else [],
        "unpublished": collection_edits.unpublished_own_decks(collection) if is_owner else [],
        "unlisted": unlisted_decks(collection, covers) if is_owner else [],
        "listed": listed,
        "by_link": collection.visibility == Visibility.LINK and not collection.taken_down,
        "address": public_url(request, collection.get_absolute_url()),
    }
    response = render(request, "decks/collections/collection.html", context)
    if not listed:
        response["X-Robots-Tag"] = "noindex"
    return response


@Limits(work=Work.HEAVY)
@never_cache
@require_safe
def download(request: HttpRequest, collection_id: str) -> HttpResponse:
    collection = collections.readable_collection(request.user, collection_id)
    if seconds := ratelimit.hit("prints", f"zip:{ratelimit.client_address(request)}"):
        return ratelimit.too_many_requests(request, seconds)
    try:
        if not (versions := [version for _deck, version in playable_versions(request.user, collection)]):
            raise Refused(_("This collection has no published deck to download."))
        data = collection_zip.write(versions, adult=adult.sees_black(request))
    except Refused as error:
        messages.error(request, str(error))
        return redirect(collection)
    name = slugify(collections.as_shown(request.user, collection).title, allow_unicode=True)[:60] or "collection"
    headers = {"Content-Disposition": content_disposition_header(True, f"{name}.zip") or "", "X-Robots-Tag": "noindex"}
    return HttpResponse(data, content_type="application/zip", headers=headers)
