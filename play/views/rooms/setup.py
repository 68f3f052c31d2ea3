"""The host's pages beside the lobby: decks and rules, single cards, topping up, and closing the room."""

from dataclasses import replace

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from accounts import adult
from decks import access
from play import devices, pools
from play.forms import SetupForm, offered_decks, visible_details
from play.rendering import refusals
from play.rooms import gateway, lifecycle, lookup
from play.rules.base import MoveRefused
from play.rules.room import host_handover, lobby
from play.rules.room.events import Configure
from play.rules.room.state import DeckSource, Party, Setup
from play.views import decorators
from play.views.decorators import room_page
from play.views.shortcuts import render_forbidden

CARDS_PER_PAGE = 200


def save_setup(request: HttpRequest, party: Party, setup: Setup) -> HttpResponse | None:
    """Save the setup and return a redirect to the lobby. If it is refused, add an error message and return None."""
    try:
        supply = pools.count_supply(setup, lookup.circle_of(party.code))
        gateway.submit(party.code, Configure(devices.identify(request), replace(setup, supply=supply)))
    except MoveRefused as refused:
        messages.error(request, refusals.translate(refused))
        return None
    return redirect("play:table", party.code)


@decorators.host_page
def setup(request: HttpRequest, party: Party) -> HttpResponse:
    data = request.POST if request.method == "POST" else None
    form = SetupForm(data, user=request.user, setup=party.setup, black=not party.classroom)
    if form.is_valid() and (response := save_setup(request, party, form.setup())):
        return response
    kept = [(place, source, str(place) in form.picked("keep")) for place, source in enumerate(party.setup.sources)]
    return render(
        request, "play/rooms/setup.html", {"form": form, "party": party, "kept": kept, "shelves": form.shelves()}
    )


@decorators.host_page
def cards(request: HttpRequest, party: Party) -> HttpResponse:
    """The page for switching single cards on and off.

    A guest who has become the host is not shown a deck that only its chooser may read.
    """
    setup, black = party.setup, party.setup.black and adult.sees_black(request)
    listed = set(access.listed_decks().filter(pk__in=[s.deck for s in setup.sources]).values_list("pk", flat=True))
    whole_decks = [source for source in setup.sources if not source.filler]
    # Read a deck that somebody else chose as a visitor would, since they may see drafts and unapproved versions.
    sources = [
        source if source.chooser == request.user.pk else replace(source, chooser=0, draft=False)
        for source in whole_decks
        if source.deck in listed or source.chooser == request.user.pk
    ]
    found = [rows for source in sources if (rows := pools.source_rows(source, adult=black)) is not None]
    cards_by_key = {
        row["standard_key"]: row
        for rows in found
        for row in rows.values("standard_key", "standard", "extended", "black")
    }
    off = set(setup.off)
    if request.method == "POST":
        seen, on = cards_by_key.keys() & request.POST.getlist("seen"), set(request.POST.getlist("on"))
        off = (off - seen) | (seen - on)
        if response := save_setup(request, party, replace(setup, off=tuple(sorted(off)))):
            next_page = request.POST.get("page", "")
            return redirect(f"{request.path}?page={next_page}") if next_page.isdecimal() else response
    page = Paginator(list(cards_by_key.values()), CARDS_PER_PAGE).get_page(request.GET.get("page"))
    withheld = len(sources) < len(whole_decks)
    return render(request, "play/rooms/cards.html", {"party": party, "page": page, "off": off, "withheld": withheld})


@decorators.host_page
def top_up(request: HttpRequest, party: Party) -> HttpResponse:
    """The page for filling a pool that is too small with cards from another deck."""
    setup, missing = party.setup, lobby.plain_cards_missing(party)
    if not missing:
        return redirect("play:table", party.code)
    whole = {source.deck for source in setup.sources if not source.filler}
    decks = {deck.slug: deck for deck in offered_decks(request.user) if deck.pk not in whole}
    offers = {
        slug: details
        for slug, deck in decks.items()
        if (details := visible_details(request.user, deck)).kind == setup.kind
    }
    if request.method == "POST":
        slug = request.POST.get("deck") or next(iter(offers), "")
        if slug not in offers:
            messages.error(request, gettext("Pick one of these decks."))
        else:
            deck = decks[slug]
            more = missing + sum(source.filler for source in setup.sources if source.deck == deck.pk)
            filler = DeckSource(deck.pk, offers[slug].title, request.user.pk or 0, filler=more, link=slug)
            sources = (*(source for source in setup.sources if source.deck != deck.pk), filler)
            if response := save_setup(request, party, replace(setup, sources=sources)):
                return response
    return render(request, "play/rooms/top_up.html", {"party": party, "missing": missing, "offers": offers})


@require_POST
@room_page
def close(request: HttpRequest, code: str) -> HttpResponse:
    room = gateway.get_state(code)
    if room.party.host in (member.seat for member in room.party.held_by(devices.identify(request))):
        if not host_handover.may_close(room.party):
            return render_forbidden(request, code, gettext("A stand-in host cannot close the room."))
        lifecycle.close(code)
    return redirect("play:table", code)
