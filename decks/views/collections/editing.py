"""The pages on which a collection is made and changed."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_http_methods

from accounts.models import User
from accounts.request_types import SignedInRequest
from decks import access, pack
from decks.collaboration import collection_edits
from decks.library import collections, favourites, search
from decks.models import Deck, Visibility
from decks.models.collections import DeckCollection
from decks.views.collections.reading import DeckCover
from decks.views.form_errors import errors_as_messages, errors_on_form

MAX_OFFERED = 12


class NewCollectionForm(forms.Form):
    title = forms.CharField(label=_("Title"), max_length=pack.MAX_TITLE, widget=forms.TextInput({"dir": "auto"}))


class CollectionForm(NewCollectionForm):
    description = forms.CharField(
        label=_("Description"),
        max_length=pack.MAX_DESCRIPTION,
        required=False,
        widget=forms.Textarea({"rows": 3, "dir": "auto"}),
    )
    visibility = forms.ChoiceField(choices=Visibility)


class EntryForm(forms.Form):
    entry = forms.IntegerField(min_value=0, max_value=2**63 - 1)
    position = forms.IntegerField(min_value=0, max_value=collection_edits.MAX_DECKS, required=False)


@dataclass(frozen=True)
class EntryRow:
    id: int
    cover: DeckCover | None  # none for a deck that even the collection's owner may not see
    shared: bool


def covers_of(user: User, decks: list[Deck]) -> list[DeckCover]:
    details = collections.details_by_deck(user, decks)
    return [DeckCover(deck, details[deck.pk]) for deck in decks]


def posted_decks(request: SignedInRequest) -> list[Deck]:
    ids = request.POST.getlist("deck")[: collection_edits.MAX_DECKS + 1]
    return [access.readable_deck(request.user, deck_id) for deck_id in dict.fromkeys(ids)]


def offered_decks(user: User, query: str, collection: DeckCollection | None = None) -> list[DeckCover]:
    """The decks to offer for adding: the user's own, then their favourites or, after a search, the library's."""
    own = search.find_own(access.authored_decks(user), query=query).order_by("-edited_at")
    others = favourites.for_user(user)
    if query:
        others = search.find(access.listed_decks(), query=query).order_by(*search.ORDERS["relevance"])
    added = list(collections.shown_decks(user, collection).values_list("pk", flat=True)) if collection else []
    found = [
        deck
        for decks in (own, others)
        for deck in decks.exclude(pk__in=added).select_related("latest", "approved")[:MAX_OFFERED]
    ]
    return covers_of(user, list(dict.fromkeys(found)))


def offer_collection(request: SignedInRequest, title: str, decks: Sequence[Deck]) -> None:
    """Adds a message that links to the form for a new collection, filled in with the decks that a split has made."""
    if 2 <= len(decks) <= collection_edits.MAX_DECKS:
        url = reverse("decks:new_collection", query={"title": title, "start": [deck.slug for deck in decks]})
        words = ngettext("Make a collection of the %(n)d deck", "Make a collection of the %(n)d decks", len(decks))
        messages.info(request, format_html('<a href="{}">{}</a>', url, words % {"n": len(decks)}))


def starting_decks(request: SignedInRequest) -> list[Deck]:
    """The user's own decks that the address names in `start`, oldest first."""
    ids = [pack.tidy(deck_id) for deck_id in request.GET.getlist("start")[: collection_edits.MAX_DECKS]]
    own = access.authored_decks(request.user).select_related("latest", "approved")
    return list(own.filter(slug__in=ids).order_by("pk"))


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def new_collection(request: SignedInRequest) -> HttpResponse:
    """Makes a collection. Given a `deck`, it also offers to add that deck to one that the user has."""
    user, deck_id = request.user, request.GET.get("deck", "")
    deck = access.readable_deck(user, deck_id) if deck_id else None
    if deck and "collection" in request.POST:
        collection = collections.owned_collection(user, request.POST["collection"])
        with errors_as_messages(request):
            collection_edits.add_deck(collection=collection, deck=deck)
            messages.success(request, _("This deck is in “%(title)s”.") % {"title": collection.title})
        return redirect(deck)
    initial = {"title": pack.tidy(request.GET.get("title", "")[: pack.MAX_TITLE])}
    form = NewCollectionForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        with errors_on_form(form):
            decks = [deck] if deck else posted_decks(request)
            return redirect(collection_edits.create(owner=user, title=form.cleaned_data["title"], decks=decks))
    context: dict[str, Any] = {"form": form, "ticked": request.POST.getlist("deck")}
    if deck:
        holding = set(user.collections.filter(entries__deck=deck, entries__link=deck.slug))
        context["cover"] = covers_of(user, [deck])[0]
        context["own"] = [(each, each in holding) for each in collections.own_collections(user)]
    elif starting := starting_decks(request):
        context["offered"] = covers_of(user, starting)
        if not form.is_bound:
            context["ticked"] = [each.slug for each in starting]
    else:
        context["offered"] = offered_decks(user, "")
    return render(request, "decks/collections/new.html", context)


def apply_action(request: SignedInRequest, collection: DeckCollection, action: str) -> str:
    """Does what a button asked for, and returns the address to go to."""
    entry = EntryForm(request.POST)
    with errors_as_messages(request):
        match action:
            case "add":
                with transaction.atomic():
                    for deck in posted_decks(request):
                        collection_edits.add_deck(collection=collection, deck=deck)
            case "remove" if entry.is_valid():
                collection_edits.remove_entry(collection=collection, entry_id=entry.cleaned_data["entry"])
            case "move" if entry.is_valid():
                entry_id, position = entry.cleaned_data["entry"], entry.cleaned_data["position"] or 0
                collection_edits.move_entry(collection=collection, entry_id=entry_id, position=position)
            case "share":
                collection_edits.share_own_decks(collection=collection, deck_ids=request.POST.getlist("deck"))
                return collection.get_absolute_url()
            case "publish":
                collection_edits.publish_own_decks(collection=collection, deck_ids=request.POST.getlist("deck"))
                return collection.get_absolute_url()
            case "replace_link":
                collection_edits.replace_link(collection=collection)
                messages.success(request, _("The collection has a new link. Its decks keep their own."))
            case "delete":
                collection_edits.delete(collection=collection)
                messages.success(request, _("The collection is deleted. Its decks are as they were."))
                return reverse("decks:collections")
    query = {"q": request.GET["q"]} if request.GET.get("q") else None
    return reverse("decks:edit_collection", args=[collection.slug], query=query)


def entry_rows(user: User, collection: DeckCollection) -> list[EntryRow]:
    covers = {cover.deck.pk: cover for cover in covers_of(user, list(collections.shown_decks(user, collection)))}
    shared = set(collections.shared_decks(collection).values_list("pk", flat=True))
    return [
        EntryRow(entry.pk, covers.get(entry.deck_id), entry.deck_id in shared) for entry in collection.entries.all()
    ]


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def edit_collection(request: SignedInRequest, collection_id: str) -> HttpResponse:
    collection = collections.owned_collection(request.user, collection_id)
    if action := request.POST.get("action"):
        return redirect(apply_action(request, collection, action))
    stored = {name: getattr(collection, name) for name in CollectionForm.base_fields}
    form = CollectionForm(request.POST if request.method == "POST" else None, initial=stored)
    if form.is_valid():
        with errors_on_form(form):
            typed = form.cleaned_data | {"visibility": Visibility(form.cleaned_data["visibility"])}
            collection_edits.update(collection=collection, **typed)
            return redirect(collection)
        collection.refresh_from_db()
    query = pack.tidy(request.GET.get("q", "")[: search.MAX_QUERY_LENGTH])
    context = {
        "collection": collection,
        "form": form,
        "rows": entry_rows(request.user, collection),
        "query": query,
        "offered": offered_decks(request.user, query, collection),
    }
    return render(request, "decks/collections/edit.html", context)
