"""The pages for a user's own decks: the list, a new deck, a deck's details, and the bin."""

import json
import re
from dataclasses import asdict, replace
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Count, Exists, F, OuterRef, Subquery
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import get_language, gettext_lazy
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from accounts import adult as adults
from accounts.request_types import SignedInRequest
from decks import access
from decks.collaboration import suggestions
from decks.core import source_notices, working_copy
from decks.drafts import authoring, search
from decks.errors import Refused
from decks.library.deck_covers import cover_of
from decks.models import Deck
from decks.models.columns import detail_columns
from decks.models.moderation import Review
from decks.pack import MAX_TEXT, Kind, Pack, tidy
from decks.views.editor.forms import DetailsForm, NewDeckForm
from decks.views.editor.tabs import parse_seen, render_tab
from decks.views.form_errors import add_conflict_errors, errors_as_messages, errors_on_form
from decks.views.pagination import get_page

PAGE_SIZE = 50
ORDERS = {
    "edited": (gettext_lazy("Last edited"), F("edited_at").desc()),
    "title": (gettext_lazy("By title"), Lower("title").asc()),
    "cards": (gettext_lazy("Most cards"), F("draft_cards").desc()),
    "new": (gettext_lazy("Newest"), F("created_at").desc()),
}


@require_safe
@login_required
def my_decks(request: SignedInRequest) -> HttpResponse:
    """The user's decks. A search finds decks by their details, and cards in all of them."""
    user, adult = request.user, adults.sees_black(request)
    query, order = tidy(request.GET.get("q", "")[:MAX_TEXT]), request.GET.get("order", "")
    _label, ordering = ORDERS.get(order, ORDERS["edited"])
    inbox = suggestions.pending(adult=adult).filter(deck=OuterRef("pk")).order_by()
    decks = access.authored_decks(user).select_related("owner", "latest").order_by(ordering, "-pk")
    matches = search.matching_cards(decks, query, adult=adult) if query else []
    if query:
        decks = search.matching_decks(decks, query)
    counted = decks.annotate(waiting=Subquery(inbox.values("deck").annotate(count=Count("pk")).values("count")))
    reviews = Review.objects.filter(version=OuterRef("latest"))
    counted = counted.annotate(review=Subquery(reviews.values("state")))
    news = Deck.objects.filter(source_notices.has_news(user), pk=OuterRef("pk"))
    counted = counted.annotate(source_news=Exists(news))
    invited = user.coauthorships.filter(accepted_at=None, deck__in=Deck.objects.filter(access.ACTIVE))
    context = {
        "page": get_page(request, counted, PAGE_SIZE),
        "q": query,
        "order": order,
        "orders": {name: label for name, (label, _ordering) in ORDERS.items()},
        "matches": matches,
        "found": sum(each.count for each in matches),
        "invitations": invited.select_related("deck__owner"),
        "binned": access.binned_decks(user)
        .annotate(until=F("binned_at") + authoring.BIN_RETENTION)
        .order_by("-binned_at"),
    }
    return render(request, "decks/editor/my_decks.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def new_deck(request: SignedInRequest) -> HttpResponse:
    form = NewDeckForm(request.POST if request.method == "POST" else None, initial={"language": get_language()})
    form.fields["title"].widget.attrs["autofocus"] = True
    if form.is_valid():
        with errors_on_form(form):
            typed = form.cleaned_data
            pack = Pack(typed["title"], Kind(typed["kind"]), language=typed["language"])
            return redirect("decks:edit", authoring.create_deck(owner=request.user, pack=pack).slug)
    return render(request, "decks/editor/new_deck.html", {"form": form})


def details_form_values(deck: Deck) -> dict[str, str]:
    columns = detail_columns(deck.as_pack()) | asdict(cover_of(deck, deck))
    columns |= {"tags": ", ".join(deck.tags), "audience": " ".join(deck.audience)}
    return {name: value for name, value in columns.items() if name in DetailsForm.base_fields}


def as_details(deck: Deck, changed: dict[str, str]) -> dict[str, Any]:
    """Convert the form's changed texts to the arguments of `update_details`."""
    fields: dict[str, Any] = dict(changed)
    if "tags" in changed:
        fields["tags"] = re.split("[,、，]", changed["tags"])
    if "audience" in changed:
        fields["audience"] = changed["audience"].split()
    if parts := {part: fields.pop(part) for part in DetailsForm.cover_parts if part in changed}:
        fields["cover"] = replace(cover_of(deck, deck), **parts)
    return fields


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def details(request: SignedInRequest, deck_id: str) -> HttpResponse:
    """The Details tab.

    It saves only the changed fields, and reports a conflict if somebody else changed one of them.
    """
    deck = access.editable_deck(request.user, deck_id)
    if "earlier" in request.POST:
        return restore_details(request, deck)
    shown, data = details_form_values(deck), request.POST.copy()
    form = DetailsForm(data if request.method == "POST" else None, initial={**shown, "seen": json.dumps(shown)})
    if form.is_valid():
        seen = dict.fromkeys(shown, "") | parse_seen(form.cleaned_data["seen"])
        typed = {name: tidy(form.cleaned_data[name]) for name in shown}
        typed |= {part: seen[part] for part in form.cover_parts if not typed[part]}
        changed = {name: text for name, text in typed.items() if text != seen[name]}
        with errors_on_form(form), working_copy.locked(deck):
            stored = details_form_values(deck)
            if theirs := {name: stored[name] for name in changed if stored[name] not in (seen[name], typed[name])}:
                add_conflict_errors(form, theirs)
                data["seen"] = json.dumps(seen | theirs)
            else:
                authoring.update_details(deck=deck, **as_details(deck, changed))
                messages.success(request, _("The details are saved. Others see them once you publish."))
                return redirect("decks:edit", deck.slug)
    return render_tab(request, deck, "decks/editor/details.html", form=form)


def restore_details(request: SignedInRequest, deck: Deck) -> HttpResponse:
    earlier = next((each for each in deck.earlier_details.all() if str(each.pk) == request.POST["earlier"]), None)
    with errors_as_messages(request):
        if earlier is None:
            raise Refused(_("Those details have already been put back, or are no longer kept."))
        authoring.restore_details(deck=deck, earlier=earlier)
        messages.success(request, _("The earlier details are back. Others see them once you publish."))
    return redirect("decks:details", deck.slug)


@require_POST
@login_required
def delete_deck(request: SignedInRequest, deck_id: str) -> HttpResponse:
    deck = access.owned_deck(request.user, deck_id)
    with errors_as_messages(request):
        authoring.bin_deck(deck=deck)
        messages.success(request, _("“%(title)s” is in the bin, where it waits for 30 days.") % {"title": deck.title})
    return redirect("decks:mine")


@require_POST
@login_required
def destroy_or_unbin(request: SignedInRequest) -> HttpResponse:
    deck = get_object_or_404(access.binned_decks(request.user), slug=tidy(request.POST.get("deck", "")))
    with errors_as_messages(request):
        if request.POST.get("action") == "destroy":
            authoring.destroy_deck(deck=deck, only_from_bin=True)
            messages.success(request, _("“%(title)s” is deleted for good.") % {"title": deck.title})
        else:
            authoring.unbin_deck(deck=deck)
            messages.success(request, _("“%(title)s” is back.") % {"title": deck.title})
    return redirect("decks:mine")
