"""The host's pages beside the lobby: decks and rules, single cards, topping up, and closing the room."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.views.decorators.http import require_POST

from accounts import adult
from decks import access
from play import devices, pools, rooms, screens
from play.forms import SetupForm, offered_decks, shown
from play.rules.base import Refused
from play.rules.room import hosting, lobby, succession
from play.rules.room.events import Configure
from play.rules.room.state import Party, Setup, Source
from play.views.door import View, refusal, room_page, spend, step_aside

CARDS_A_PAGE = 200


def hosts_page(view: Callable[[HttpRequest, Party], HttpResponse]) -> View:
    @room_page
    @wraps(view)
    def page(request: HttpRequest, code: str) -> HttpResponse:
        room = step_aside(request, code)
        try:
            hosting.check_host(room, devices.who(request))
            lobby.check_open(room)
        except Refused as refused:
            return refusal(request, code, screens.explain(refused))
        if request.method == "POST":
            spend(request, code)
        return view(request, room.party)

    return page


def configure(request: HttpRequest, party: Party, setup: Setup) -> HttpResponse | None:
    """Back to the lobby, or none with a message that says why not."""
    try:
        supply = pools.count(setup, rooms.circle_of(party.code))
        rooms.submit(party.code, Configure(devices.who(request), replace(setup, supply=supply)))
    except Refused as refused:
        messages.error(request, screens.explain(refused))
        return None
    return redirect("play:table", party.code)


@hosts_page
def setup(request: HttpRequest, party: Party) -> HttpResponse:
    data = request.POST if request.method == "POST" else None
    form = SetupForm(data, user=request.user, setup=party.setup, black=not party.classroom)
    if form.is_valid() and (done := configure(request, party, form.setup())):
        return done
    kept = [(place, source, str(place) in form.picked("keep")) for place, source in enumerate(party.setup.sources)]
    return render(request, "play/setup.html", {"form": form, "party": party, "kept": kept, "shelves": form.shelves()})


@hosts_page
def cards(request: HttpRequest, party: Party) -> HttpResponse:
    """A guest to whom the hosting has passed is not shown a deck that only its chooser may read."""
    setup, black = party.setup, party.setup.black and adult.sees_black(request)
    listed = set(access.listed_decks().filter(pk__in=[s.deck for s in setup.sources]).values_list("pk", flat=True))
    whole = [source for source in setup.sources if not source.filler]
    # Another's choice is read as the library shows it, since its author plays drafts and versions not yet approved.
    sources = [
        source if source.chooser == request.user.pk else replace(source, chooser=0, draft=False)
        for source in whole
        if source.deck in listed or source.chooser == request.user.pk
    ]
    found = [rows for source in sources if (rows := pools.rows_of(source, adult=black)) is not None]
    every = {
        row["standard_key"]: row
        for rows in found
        for row in rows.values("standard_key", "standard", "extended", "black")
    }
    off = set(setup.off)
    if request.method == "POST":
        seen, on = every.keys() & request.POST.getlist("seen"), set(request.POST.getlist("on"))
        off = (off - seen) | (seen - on)
        if done := configure(request, party, replace(setup, off=tuple(sorted(off)))):
            turn = request.POST.get("page", "")
            return redirect(f"{request.path}?page={turn}") if turn.isdecimal() else done
    page = Paginator(list(every.values()), CARDS_A_PAGE).get_page(request.GET.get("page"))
    withheld = len(sources) < len(whole)
    return render(request, "play/cards.html", {"party": party, "page": page, "off": off, "withheld": withheld})


@hosts_page
def top_up(request: HttpRequest, party: Party) -> HttpResponse:
    setup, missing = party.setup, lobby.plain_cards_missing(party)
    if not missing:
        return redirect("play:table", party.code)
    whole = {source.deck for source in setup.sources if not source.filler}
    decks = {deck.slug: deck for deck in offered_decks(request.user) if deck.pk not in whole}
    offers = {
        slug: details for slug, deck in decks.items() if (details := shown(request.user, deck)).kind == setup.kind
    }
    if request.method == "POST":
        slug = request.POST.get("deck") or next(iter(offers), "")
        if slug not in offers:
            messages.error(request, gettext("Pick one of these decks."))
        else:
            deck = decks[slug]
            more = missing + sum(source.filler for source in setup.sources if source.deck == deck.pk)
            filler = Source(deck.pk, offers[slug].title, request.user.pk or 0, filler=more, link=slug)
            sources = (*(source for source in setup.sources if source.deck != deck.pk), filler)
            if done := configure(request, party, replace(setup, sources=sources)):
                return done
    return render(request, "play/top_up.html", {"party": party, "missing": missing, "offers": offers})


@require_POST
@room_page
def close(request: HttpRequest, code: str) -> HttpResponse:
    room = rooms.state_of(code)
    if room.party.host in (member.seat for member in room.party.held_by(devices.who(request))):
        if not succession.may_close(room.party):
            return refusal(request, code, gettext("A stand-in host cannot close the room."))
        rooms.close(code)
    return redirect("play:table", code)
