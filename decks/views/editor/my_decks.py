"""The pages for a user's own decks: the list, a new deck, a deck's details, and the bin."""

import json
import re
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Count, F, OuterRef, Subquery
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from accounts import adult as adults
from accounts.request_types import SignedInRequest
from decks import access
from decks.collaboration import suggestions
from decks.core import working_copy
from decks.drafts import authoring
from decks.errors import Refused
from decks.models import Deck
from decks.models.columns import detail_columns
from decks.models.moderation import Review
from decks.pack import Kind, Pack, tidy
from decks.views.editor.forms import DetailsForm, NewDeckForm
from decks.views.editor.tabs import parse_seen, render_tab
from decks.views.form_errors import add_conflict_errors, errors_as_messages, errors_on_form
from decks.views.pagination import get_page

PAGE_SIZE = 50


@require_safe
@login_required
def my_decks(request: SignedInRequest) -> HttpResponse:
    user = request.user
    inbox = suggestions.pending(adult=adults.sees_black(request)).filter(deck=OuterRef("pk")).order_by()
    decks = access.authored_decks(user).select_related("owner", "latest").order_by("-edited_at", "-pk")
    counted = decks.annotate(waiting=Subquery(inbox.values("deck").annotate(count=Count("pk")).values("count")))
    reviews = Review.objects.filter(version=OuterRef("latest"))
    counted = counted.annotate(review=Subquery(reviews.values("state")))
    invited = user.coauthorships.filter(accepted_at=None, deck__in=Deck.objects.filter(access.ACTIVE))
    context = {
        "page": get_page(request, counted, PAGE_SIZE),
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
    return detail_columns(deck.as_pack()) | {"tags": ", ".join(deck.tags)}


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
        changed: dict[str, Any] = {name: text for name, text in typed.items() if text != seen[name]}
        with errors_on_form(form), working_copy.locked(deck):
            stored = details_form_values(deck)
            if theirs := {name: stored[name] for name in changed if stored[name] not in (seen[name], typed[name])}:
                add_conflict_errors(form, theirs)
                data["seen"] = json.dumps(seen | theirs)
            else:
                if "tags" in changed:
                    changed["tags"] = re.split("[,、，]", changed["tags"])
                authoring.update_details(deck=deck, **changed)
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
