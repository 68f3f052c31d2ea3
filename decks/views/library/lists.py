"""The pages that list decks."""

from dataclasses import replace
from typing import Any
from urllib.parse import urlencode, urlsplit

from django import forms
from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.db.models import Count, Q, Sum
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers
from django_htmx.http import push_url, replace_url

from accounts import adult
from accounts.models import User
from accounts.request_types import HtmxRequest, SignedInRequest
from accounts.site_urls import public_url
from decks import access, pack
from decks.caching.pages import cached_page
from decks.cards import tokenizer
from decks.cards.tags import TagFilter
from decks.core import licensing
from decks.library import browse, card_search, favourites, search
from decks.models.collaboration import CoAuthor
from decks.models.columns import AUDIENCES, kind_choices
from decks.views.library import card_lists, shelves

SORT_CHOICES = {"": _("Best first"), "newest": _("Newest"), "liked": _("Most liked"), "played": _("Most played")}
SHOW_CHOICES = {"": _("Decks"), "cards": _("Cards")}
HOME_DECKS = 8  # with the two tiles that make a deck, two rows of five


class LibraryFilterForm(forms.Form):
    """The library's query string. An invalid parameter is ignored, so that an old or mangled link still opens."""

    q = forms.CharField(required=False)
    show = forms.ChoiceField(choices=SHOW_CHOICES, required=False)
    audience = forms.ChoiceField(choices=AUDIENCES, required=False)
    kind = forms.ChoiceField(choices=kind_choices, required=False)
    language = forms.RegexField(f"^{pack.LANGUAGE.pattern}$", required=False)
    tag = forms.CharField(max_length=pack.MAX_TAG, required=False)
    sort = forms.ChoiceField(choices=SORT_CHOICES, required=False)
    page = forms.IntegerField(min_value=1, max_value=100_000, required=False)
    after = forms.RegexField(r"^[0-9]{1,10}_[0-9]{1,10}_-?[0-9]{1,20}$", required=False)  # a cursor among cards

    @classmethod
    def of(cls, request: HttpRequest) -> dict[str, Any]:
        form = cls({name: pack.tidy(request.GET.get(name, "")[: search.MAX_QUERY_LENGTH]) for name in cls.base_fields})
        form.is_valid()
        return {name: form.cleaned_data.get(name) or "" for name in form.fields}


def search_context(chosen: dict[str, Any]) -> dict[str, Any]:
    languages = sorted({*browse.listed_languages(), chosen["language"]} - {"", browse.ANY_LANGUAGE})
    choices = {"kinds": kind_choices(), "audiences": AUDIENCES, "sorts": SORT_CHOICES, "shows": SHOW_CHOICES}
    return {"chosen": chosen, "languages": languages, **choices}


def page_number(request: HttpRequest) -> int:
    return LibraryFilterForm.of(request)["page"] or 1


@require_safe
@cached_page
def home(request: HttpRequest) -> HttpResponse:
    closed = settings.PARLOUR_MEMBERS_ONLY and not request.user.is_authenticated
    shelf = None if closed else shelves.library_shelf(size=HOME_DECKS)
    context = {"shelf": shelf, "address": public_url(request, "/"), "audiences": AUDIENCES}
    return render(request, "decks/library/home.html", context)


def decks_context(request: HttpRequest, chosen: dict[str, Any]) -> dict[str, Any]:
    filters = {name: chosen[name] for name in ("kind", "language", "tag", "audience")}
    shelf = shelves.library_shelf(
        query=chosen["q"],
        sort=chosen["sort"],
        number=chosen["page"] or 1,
        adult=adult.sees_black(request),
        **filters,
    )
    return {"shelf": shelf, "filtered": bool(chosen["q"] or any(filters.values()))}


def cards_context(request: HttpRequest, chosen: dict[str, Any]) -> dict[str, Any]:
    """A page of single cards. With no language chosen they are in the visitor's own, unless none of those match."""
    query = card_search.CardQuery(
        chosen["q"],
        TagFilter.parse([chosen["tag"]]),
        kind=chosen["kind"],
        audience=chosen["audience"],
        seed="library",  # any seed mixes the decks, and a fixed one keeps the pages in step
        adult=adult.sees_black(request),
    )
    cursor = parse_cursor(chosen["after"])
    own = tokenizer.base_language(get_language())
    for language in [chosen["language"]] if chosen["language"] else [own, browse.ANY_LANGUAGE]:
        query = replace(query, language="" if language == browse.ANY_LANGUAGE else language)
        page = card_search.find_cards(query, size=browse.PAGE_SIZE, cursor=cursor)
        if page.cards:
            break
    reserved = {deck.pk for _card, deck, version in page.cards if not licensing.allows_copying(version.license)}
    if reserved:
        reserved -= set(access.authored_decks(request.user).filter(pk__in=reserved).values_list("pk", flat=True))
    add_urls = {
        deck.pk: reverse("decks:add_to_deck", args=[deck.slug])
        for _card, deck, version in page.cards
        if request.user.is_authenticated and deck.pk not in reserved
    }
    return {
        "cards": [(*found, add_urls.get(found.deck.pk)) for found in page.cards],
        "after": page.next and "_".join(str(part or 0) for part in page.next),
        "searched_language": language,
        "targets": card_lists.adding_targets(request, (v.kind for _card, deck, v in page.cards if deck.pk in add_urls)),
    }


def parse_cursor(text: str) -> card_search.Cursor | None:
    if not text:
        return None
    start, end, after = map(int, text.split("_"))
    return card_search.Cursor(start, end or None, after)


@require_safe
@vary_on_headers("HX-Request")
@cached_page
def library(request: HtmxRequest) -> HttpResponse:
    chosen = LibraryFilterForm.of(request)
    query = chosen["q"]
    context = {"chosen": chosen, **(cards_context if chosen["show"] else decks_context)(request, chosen)}
    if not request.htmx:
        return render(request, "decks/library/library.html", context | search_context(chosen))
    response = render(request, "decks/library/library.html#results", context)
    address = f"{request.path}?{urlencode({name: value for name, value in chosen.items() if value})}".rstrip("?")
    # While the user types, replace the history entry, so that Back undoes the search and not each letter.
    before = QueryDict(urlsplit(request.htmx.current_url_abs_path or "").query).get("q", "")
    typing = before and before != query and (query.startswith(before) or before.startswith(query))
    return replace_url(response, address) if typing else push_url(response, address)


@require_safe
@cached_page
def author(request: HttpRequest, name: str) -> HttpResponse:
    person = get_object_or_404(User, username__iexact=pack.tidy(name), is_active=True)
    shared = CoAuthor.objects.filter(user=person, accepted_at__isnull=False).values("deck")
    decks = access.listed_decks().filter(Q(owner=person) | Q(pk__in=shared))
    totals = decks.aggregate(decks=Count("pk"), likes=Sum("likes"), plays=Sum("plays"))
    shelf = shelves.render_shelf(
        browse.tile_page([decks.order_by(*search.ORDERS["liked"])], number=page_number(request))
    )
    return render(request, "decks/library/author.html", {"person": person, "shelf": shelf, "totals": totals})


@require_safe
@login_required
def favourite_decks(request: SignedInRequest) -> HttpResponse:
    shelf = shelves.render_shelf(browse.tile_page([favourites.for_user(request.user)], number=page_number(request)))
    return render(request, "decks/library/favourites.html", {"shelf": shelf})


@require_safe
def robots(request: HttpRequest) -> HttpResponse:
    return render(request, "decks/library/robots.txt", content_type="text/plain")
