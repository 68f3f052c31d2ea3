"""The pages that list decks."""

from collections.abc import Iterable
from typing import Any
from urllib.parse import urlencode, urlsplit

from django import forms
from django.contrib.auth.decorators import login_required
from django.db.models import Count, Q, QuerySet, Sum
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, render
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
from decks.library import browse, favourites, search
from decks.models import Deck
from decks.models.collaboration import CoAuthor
from decks.models.columns import kind_choices

SORT_CHOICES = {"": _("Best first"), "newest": _("Newest"), "liked": _("Most liked"), "played": _("Most played")}


class LibraryFilterForm(forms.Form):
    """The library's query string. An invalid parameter is ignored, so that an old or mangled link still opens."""

    q = forms.CharField(required=False)
    kind = forms.ChoiceField(choices=kind_choices, required=False)
    language = forms.RegexField(f"^{pack.LANGUAGE.pattern}$", required=False)
    tag = forms.CharField(max_length=pack.MAX_TAG, required=False)
    sort = forms.ChoiceField(choices=SORT_CHOICES, required=False)
    page = forms.IntegerField(min_value=1, max_value=100_000, required=False)

    @classmethod
    def of(cls, request: HttpRequest) -> dict[str, Any]:
        form = cls({name: pack.tidy(request.GET.get(name, "")[: search.MAX_QUERY_LENGTH]) for name in cls.base_fields})
        form.is_valid()
        return {name: form.cleaned_data.get(name) or "" for name in form.fields}


def search_context(chosen: dict[str, Any]) -> dict[str, Any]:
    languages = sorted({*browse.listed_languages(), chosen["language"]} - {""})
    return {"chosen": chosen, "kinds": kind_choices(), "languages": languages, "sorts": SORT_CHOICES}


def page_number(request: HttpRequest) -> int:
    return LibraryFilterForm.of(request)["page"] or 1


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    shelf = browse.tile_page(browse.language_first(get_language()), size=8)
    context = {"shelf": shelf, "address": public_url(request, "/"), **search_context(LibraryFilterForm.of(request))}
    return render(request, "decks/library/home.html", context)


@require_safe
@vary_on_headers("HX-Request")
def library(request: HtmxRequest) -> HttpResponse:
    chosen = LibraryFilterForm.of(request)
    query, sees_black = chosen["q"], adult.sees_black(request)
    filters = {name: chosen[name] for name in ("kind", "language", "tag")}
    found: Iterable[QuerySet[Deck]]
    if query or chosen["sort"] or chosen["language"]:
        order = chosen["sort"] or ("relevance" if query else "featured")
        found = search.match(access.listed_decks(), query=query, adult=sees_black, **filters).in_order(order)
    else:
        found = browse.language_first(get_language(), kind=chosen["kind"], tag=chosen["tag"])
    shelf = browse.tile_page(found, number=chosen["page"] or 1, query=query, adult=sees_black)
    context = {"shelf": shelf, "filtered": bool(query or any(filters.values())), "chosen": chosen}
    if not request.htmx:
        return render(request, "decks/library/library.html", context | search_context(chosen))
    response = render(request, "decks/library/library.html#results", context)
    address = f"{request.path}?{urlencode({name: value for name, value in chosen.items() if value})}".rstrip("?")
    # While the user types, replace the history entry, so that Back undoes the search and not each letter.
    before = QueryDict(urlsplit(request.htmx.current_url_abs_path or "").query).get("q", "")
    typing = before and before != query and (query.startswith(before) or before.startswith(query))
    return replace_url(response, address) if typing else push_url(response, address)


@require_safe
def author(request: HttpRequest, name: str) -> HttpResponse:
    person = get_object_or_404(User, username__iexact=pack.tidy(name), is_active=True)
    shared = CoAuthor.objects.filter(user=person, accepted_at__isnull=False).values("deck")
    decks = access.listed_decks().filter(Q(owner=person) | Q(pk__in=shared))
    totals = decks.aggregate(decks=Count("pk"), likes=Sum("likes"), plays=Sum("plays"))
    shelf = browse.tile_page([decks.order_by(*search.ORDERS["liked"])], number=page_number(request))
    return render(request, "decks/library/author.html", {"person": person, "shelf": shelf, "totals": totals})


@require_safe
@login_required
def favourite_decks(request: SignedInRequest) -> HttpResponse:
    shelf = browse.tile_page([favourites.for_user(request.user)], number=page_number(request))
    return render(request, "decks/library/favourites.html", {"shelf": shelf})


@require_safe
def robots(request: HttpRequest) -> HttpResponse:
    return render(request, "decks/library/robots.txt", content_type="text/plain")
