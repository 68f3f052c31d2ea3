"""Sending cards to a deck, and its authors' answers."""

import json
from contextlib import suppress
from dataclasses import dataclass

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_http_methods

from accounts import adult as adults
from accounts import limits
from accounts.requests import SignedInRequest
from decks import access, cells, diffs, pack, selection, suggestions
from decks.errors import Refused
from decks.models import Deck
from decks.models.collaboration import CollectLink, Suggestion
from decks.pack import Kind, PackError
from decks.views.authoring_forms import CollectedCardForm, SuggestionForm, refusals_on, refusals_shown
from decks.views.workshop import as_cells, page_of, tab

NAME_KEY = "collected_as"


@dataclass(frozen=True, slots=True)
class Letter:
    suggestion: Suggestion
    change: diffs.Change  # what accepting it would do now
    seen: str
    repeat: bool

    @classmethod
    def of(cls, suggestion: Suggestion, present: pack.Card | None, kind: Kind, repeat: bool) -> "Letter":
        card, seen = suggestion.as_card(), cells.cells_of(present) if present else {}
        if present:
            with suppress(PackError):  # accepting it gives the reason
                card = cells.card_of(seen | suggestions.proposed(suggestion), kind, card.id)
        return cls(suggestion, diffs.Change(present, card, card), json.dumps(seen), repeat)


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def inbox(request: SignedInRequest, deck_id: str) -> HttpResponse:
    deck, adult = access.editable_deck(request.user, deck_id), adults.sees_black(request)
    waiting = suggestions.waiting(adult=adult).filter(deck=deck).select_related("sender")
    if request.method == "POST":
        ids = [pk for pk in request.POST.getlist("suggestion") if pk.isdecimal() and len(pk) < 18]
        chosen = list(waiting.filter(pk__in=ids))
        if request.POST.get("action") == "accept" and "all" in request.POST:
            repeated = suggestions.repeats(deck, chosen, adult=adult)
            chosen = [sent for sent in chosen if sent.pk not in repeated]
        answer(request, chosen, adult)
        return redirect(request.get_full_path())
    page = page_of(request, waiting, 50)
    reworded = access.working_cards(deck, adult=adult).filter(uid__in=[sent.uid for sent in page])
    present = {row.uid: row.as_card() for row in reworded}
    repeats = suggestions.repeats(deck, page, adult=adult)
    return tab(
        request,
        deck,
        "inbox",
        page=page,
        letters=[Letter.of(sent, present.get(sent.uid), Kind(deck.kind), sent.pk in repeats) for sent in page],
        repeats=repeats,
        hidden=suggestions.waiting(adult=True).filter(deck=deck).count() - page.paginator.count,
    )


def answer(request: SignedInRequest, chosen: list[Suggestion], adult: bool) -> None:
    if not chosen:
        messages.info(request, _("There is nothing new to answer."))
        return
    if request.POST.get("action") != "accept":
        for suggestion in chosen:
            suggestions.decline(suggestion=suggestion)
        said = ngettext("%(n)d suggestion declined.", "%(n)d suggestions declined.", len(chosen))
        messages.success(request, said % {"n": len(chosen)})
        return
    count = 0
    for suggestion in chosen:
        seen = as_cells(request.POST.get(f"seen-{suggestion.pk}", ""))
        with refusals_shown(request):
            suggestions.accept(suggestion=suggestion, seen=seen, adult=adult)
            count += 1
    if count:
        said = ngettext("%(n)d suggestion is in the working copy.", "%(n)d suggestions are in the working copy.", count)
        messages.success(request, said % {"n": count})


def check_rate(who: str) -> None:
    if limits.wait("suggestions", who):
        raise Refused(_("That is a lot of cards in a short time. Send this one again later."))


@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def suggest(request: SignedInRequest, deck_id: str) -> HttpResponse:
    """A new card, or with `card` a rewording of one."""
    deck = access.readable_deck(request.user, deck_id)
    version = access.readable_version(request.user, deck)
    rows = access.version_cards(version, adult=adults.sees_black(request))
    uid, query = (pack.tidy(request.GET.get(name, "")[: pack.MAX_TEXT]) for name in ("card", "q"))
    old = get_object_or_404(rows, uid=uid).as_card() if uid else None
    data = request.POST if request.method == "POST" else None
    form = SuggestionForm(data, kind=version.kind, initial=cells.cells_of(old) if old else {})
    if form.is_valid():
        with refusals_on(form):
            check_rate(f"user{request.user.pk}")
            note = form.cleaned_data["note"]
            suggestions.suggest(deck=deck, card=form.card(uid), sender=request.user, note=note, rewords=old)
            messages.success(request, _("Thank you. Your suggestion is in the authors’ inbox."))
            return redirect("decks:suggest", deck.slug)
    page = page_of(request, selection.matching(rows, query), 10)
    context = {"deck": deck, "version": version, "form": form, "old": old, "q": query, "page": page}
    return render(request, "editor/suggest.html", context | {"cards": rows.filter(uid__in=list(page))})


@require_http_methods(["GET", "HEAD", "POST"])
def collect(request: HttpRequest, token: str) -> HttpResponse:
    """Its template is given no deck, so that it cannot show more of one than its title."""
    link = CollectLink.objects.filter(token=token, deck__in=Deck.objects.filter(access.STANDING)).first()
    if link is None:
        unsent = [text for name in cells.NAMES if name != "adult" and (text := request.POST.get(name))]
        return render(request, "editor/collect_closed.html", {"unsent": unsent}, status=404)
    name = request.session.get(NAME_KEY) or (request.user.name if request.user.is_authenticated else "")
    data = request.POST if request.method == "POST" else None
    form = CollectedCardForm(data, kind=link.deck.kind, initial={"name": name})
    form.fields["standard"].widget.attrs["autofocus"] = bool(name)
    if form.is_valid():
        with refusals_on(form):
            check_rate(limits.address(request))
            sender = request.user if request.user.is_authenticated else None
            suggestions.suggest(deck=link.deck, card=form.card(), sender=sender, name=form.cleaned_data["name"])
            request.session[NAME_KEY] = form.cleaned_data["name"]
            messages.success(request, _("Thank you. Your card is sent. Do you have another?"))
            return redirect("decks:collect", token)
    context = {"title": link.deck.title, "brief": link.brief, "example": link.example, "form": form}
    response = render(request, "editor/collect.html", context)
    response["X-Robots-Tag"] = "noindex"
    return response
