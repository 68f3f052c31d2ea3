"""The pages for suggesting cards to a deck, and the inbox in which its authors answer."""

import json
from collections.abc import Iterable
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
from accounts import ratelimit
from accounts.request_limits import LONG_FORM_BYTES, Limits
from accounts.request_types import SignedInRequest
from decks import access, pack
from decks.cards import cells, diffs
from decks.collaboration import suggestions
from decks.drafts import filters
from decks.errors import Refused
from decks.models import Deck
from decks.models.collaboration import CollectLink, Suggestion
from decks.pack import Kind, PackError
from decks.similarity import embedding
from decks.similarity import repeats as similar
from decks.views.collaboration.forms import CollectedCardForm, SuggestionForm
from decks.views.editor.tabs import parse_seen, render_tab
from decks.views.form_errors import errors_as_messages, errors_on_form
from decks.views.pagination import get_page
from decks.views.similarity.notices import spelling_notice

NAME_SESSION_KEY = "collected_as"


@dataclass(frozen=True, slots=True)
class InboxRow:
    suggestion: Suggestion
    change: diffs.CardChange  # what accepting it would do now
    seen: str  # the present card's cells as JSON, posted back to detect a concurrent edit
    repeat: bool  # its question is already in the deck, or in an earlier suggestion
    other_words: str = ""  # the deck's question that means the same

    @classmethod
    def of(
        cls,
        suggestion: Suggestion,
        present: pack.Card | None,
        kind: Kind,
        repeat: bool,
        other_words: str = "",
        *,
        black: bool = False,
    ) -> "InboxRow":
        card, seen = suggestion.as_card(black=black), cells.editor_cells(present) if present else {}
        if present:
            with suppress(PackError):  # the error is shown if the author accepts it
                card = cells.to_card(seen | suggestions.accepted_cells(suggestion, present, black=black), kind, card.id)
                card = card.with_optional({name: value for name, value in present.optional.items() if name not in seen})
        return cls(suggestion, diffs.CardChange(present, card, card), json.dumps(seen), repeat, other_words)


def in_other_words(deck: Deck, sent: Iterable[Suggestion], adult: bool) -> tuple[dict[int, str], bool]:
    """The deck's question that each suggestion repeats, by its id, and whether some are yet to be compared."""
    sides = [(each, side) for each in sent for side in each.as_card().sides]
    matches, waiting = similar.in_other_words(deck, [(each.uid, side) for each, side in sides], adult=adult)
    return {each.pk: matches[side.key] for each, side in sides if side.key in matches}, waiting


@Limits(body=LONG_FORM_BYTES)
@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def inbox(request: SignedInRequest, deck_id: str) -> HttpResponse:
    deck, adult = access.editable_deck(request.user, deck_id), adults.sees_black(request)
    waiting = suggestions.pending(adult=adult).filter(deck=deck).select_related("sender")
    if request.method == "POST":
        ids = [pk for pk in request.POST.getlist("suggestion") if pk.isdecimal() and len(pk) < 18]
        chosen = list(waiting.filter(pk__in=ids))
        if request.POST.get("action") == "accept" and "all" in request.POST:
            repeated = suggestions.duplicate_ids(deck, chosen, adult=adult)
            chosen = [sent for sent in chosen if sent.pk not in repeated]
        accept_or_decline(request, chosen, adult)
        return redirect(request.get_full_path())
    page = get_page(request, waiting, 50)
    reworded = access.working_cards(deck, adult=adult).filter(uid__in=[sent.uid for sent in page])
    present = {row.uid: row.as_card() for row in reworded}
    repeats, kind = suggestions.duplicate_ids(deck, page, adult=adult), Kind(deck.kind)
    alike, comparing = in_other_words(deck, page, adult)
    black = suggestions.black_ids(page)
    return render_tab(
        request,
        deck,
        "decks/collaboration/inbox.html",
        page=page,
        letters=[
            InboxRow.of(
                sent, present.get(sent.uid), kind, sent.pk in repeats, alike.get(sent.pk, ""), black=sent.pk in black
            )
            for sent in page
        ],
        job=comparing and embedding.start(embedding.embed_deck, deck=deck.pk),
        by_spelling=spelling_notice([deck]),
        repeats=repeats,
        hidden=suggestions.pending(adult=True).filter(deck=deck).count() - page.paginator.count,
    )


def accept_or_decline(request: SignedInRequest, chosen: list[Suggestion], adult: bool) -> None:
    if not chosen:
        messages.info(request, _("There is nothing new to answer."))
        return
    if request.POST.get("action") != "accept":
        for suggestion in chosen:
            suggestions.decline(suggestion=suggestion)
        message = ngettext("%(n)d suggestion declined.", "%(n)d suggestions declined.", len(chosen))
        messages.success(request, message % {"n": len(chosen)})
        return
    count = 0
    for suggestion in chosen:
        seen = parse_seen(request.POST.get(f"seen-{suggestion.pk}", ""))
        with errors_as_messages(request):
            suggestions.accept(suggestion=suggestion, seen=seen, adult=adult)
            count += 1
    if count:
        message = ngettext(
            "%(n)d suggestion is in the working copy.", "%(n)d suggestions are in the working copy.", count
        )
        messages.success(request, message % {"n": count})


def check_rate(who: str) -> None:
    if ratelimit.hit("suggestions", who):
        raise Refused(_("That is a lot of cards in a short time. Send this one again later."))


@Limits(body=LONG_FORM_BYTES)
@require_http_methods(["GET", "HEAD", "POST"])
@login_required
def suggest(request: SignedInRequest, deck_id: str) -> HttpResponse:
    """The page for suggesting a new card or, with `?card=`, a rewording of one."""
    deck = access.readable_deck(request.user, deck_id)
    version = access.readable_version(request.user, deck)
    rows = access.version_cards(version, adult=adults.sees_black(request))
    uid, query = (pack.tidy(request.GET.get(name, "")[: pack.MAX_TEXT]) for name in ("card", "q"))
    old = get_object_or_404(rows, uid=uid).as_card() if uid else None
    data = request.POST if request.method == "POST" else None
    form = SuggestionForm(data, kind=version.kind, initial=cells.from_card(old) if old else {})
    if form.is_valid():
        with errors_on_form(form):
            check_rate(f"user{request.user.pk}")
            note = form.cleaned_data["note"]
            suggestions.suggest(deck=deck, card=form.card(uid), sender=request.user, note=note, rewords=old)
            messages.success(request, _("Thank you. Your suggestion is in the authors’ inbox."))
            return redirect("decks:suggest", deck.slug)
    page = get_page(request, filters.matching_ids(rows, query), 10)
    context = {"deck": deck, "version": version, "form": form, "old": old, "q": query, "page": page}
    return render(request, "decks/collaboration/suggest.html", context | {"cards": rows.filter(uid__in=list(page))})


@require_http_methods(["GET", "HEAD", "POST"])
def collect(request: HttpRequest, token: str) -> HttpResponse:
    """The inbox link's page. Its template is not given the deck, so that it cannot reveal more than the title."""
    link = CollectLink.objects.filter(token=token, deck__in=Deck.objects.filter(access.ACTIVE)).first()
    if link is None:
        unsent = [text for name in cells.CELL_NAMES if name != "adult" and (text := request.POST.get(name))]
        return render(request, "decks/collaboration/collect_closed.html", {"unsent": unsent}, status=404)
    name = request.session.get(NAME_SESSION_KEY) or (request.user.name if request.user.is_authenticated else "")
    data = request.POST if request.method == "POST" else None
    form = CollectedCardForm(data, kind=link.deck.kind, initial={"name": name})
    form.fields["standard"].widget.attrs["autofocus"] = bool(name)
    if form.is_valid():
        with errors_on_form(form):
            check_rate(ratelimit.client_address(request))
            sender = request.user if request.user.is_authenticated else None
            suggestions.suggest(deck=link.deck, card=form.card(), sender=sender, name=form.cleaned_data["name"])
            request.session[NAME_SESSION_KEY] = form.cleaned_data["name"]
            messages.success(request, _("Thank you. Your card is sent. Do you have another?"))
            return redirect("decks:collect", token)
    context = {"title": link.deck.title, "brief": link.brief, "example": link.example, "form": form}
    response = render(request, "decks/collaboration/collect.html", context)
    response["X-Robots-Tag"] = "noindex"
    return response
