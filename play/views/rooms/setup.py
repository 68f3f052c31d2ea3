"""The host's pages beside the lobby: decks and rules, single cards, and closing the room."""

from collections import Counter
from dataclasses import replace
from urllib.parse import urlencode

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import get_language, gettext
from django.views.decorators.http import require_POST

from accounts import adult
from accounts.request_limits import Limits, Work
from decks import access
from decks.library.search import MAX_QUERY_LENGTH
from play import devices, pool_building
from play.forms import SetupForm
from play.rendering import refusals
from play.rooms import card_preview, gateway, lifecycle, lookup
from play.rooms.deck_offers import DeckOffers
from play.rules.base import MoveRefused
from play.rules.room import host_handover, lobby
from play.rules.room.events import Configure
from play.rules.room.state import DeckSource, Party, Setup
from play.views import decorators
from play.views.decorators import room_page
from play.views.rooms import chooser
from play.views.shortcuts import render_forbidden

CARDS_PER_PAGE = 20
TAGS_OFFERED = 200


def save_setup(request: HttpRequest, party: Party, setup: Setup) -> HttpResponse | None:
    """Save the setup and return a redirect to the lobby. If it is refused, add an error message and return None."""
    try:
        supply = pool_building.count_supply(setup, lookup.circle_of(party.code))
        gateway.submit(party.code, Configure(devices.identify(request), replace(setup, supply=supply)))
    except MoveRefused as refused:
        messages.error(request, refusals.translate(refused))
        return None
    return redirect("play:table", party.code)


@Limits(work=Work.PAGE)  # these pages read whole decks, which moves must not wait for
@decorators.host_page
def setup(request: HttpRequest, party: Party) -> HttpResponse:
    if request.method == "GET":
        party = gateway.recount_if_short(party)
    form = setup_form(request, party, chooser.posted_data(request) if request.method == "POST" else None)
    if not chooser.is_refresh(request) and form.is_valid() and (response := save_setup(request, party, form.setup())):
        return response
    return render_setup(request, party, form)


def setup_form(request: HttpRequest, party: Party, data: QueryDict | None) -> SetupForm:
    missing = lobby.plain_cards_missing(party)
    return SetupForm(data, user=request.user, setup=party.setup, black=not party.classroom, missing=missing)


def render_setup(request: HttpRequest, party: Party, form: SetupForm) -> HttpResponse:
    decks = chooser.Chooser(request, form, reverse("play:setup", args=[party.code]))
    return chooser.render_with_chooser(request, "play/rooms/setup.html", decks, party=party)


@Limits(work=Work.PAGE)
@decorators.host_page
def cards(request: HttpRequest, party: Party) -> HttpResponse:
    """The page for switching single cards on and off. Each of its buttons saves the ticks before doing anything else.

    A guest who has become the host is not shown a deck that only its chooser may read.
    """
    if not access.library_is_open_to(request.user):
        return redirect_to_login(request.path)
    setup, black = party.setup, party.setup.black and adult.sees_black(request)
    whole_decks = [source for source in setup.sources if not source.filler]
    readable = card_preview.readable_sources(request.user, whole_decks)
    rows = card_preview.switchable_cards(setup, readable, adult=black)
    query, tag = request.GET.get("q", "")[:MAX_QUERY_LENGTH], request.GET.get("tag", "")
    found, off = card_preview.matching(rows, query=query, tag=tag), set(setup.off)
    if request.method == "POST":
        seen = {row["standard_key"] for row in rows}.intersection(request.POST.getlist("seen"))
        off = (off - seen) | (seen - set(request.POST.getlist("on")))
        if request.POST.get("all") == "off":
            off.update(row["standard_key"] for row in found)
        elif request.POST.get("all") == "on":
            off.difference_update(row["standard_key"] for row in found)
        if off == set(setup.off) or save_setup(request, party, replace(setup, off=tuple(sorted(off)))):
            return redirect(after_switching(request, party))
    context = {
        "party": party,
        "page": Paginator(found, CARDS_PER_PAGE).get_page(request.GET.get("page")),
        "off": off,
        "found_off": sum(row["standard_key"] in off for row in found),
        "query": query,
        "tag": tag,
        "tags": Counter(each for row in rows for each in row["tags"]).most_common(TAGS_OFFERED),
        "withheld": len(readable) < len(whole_decks),
    }
    return render(request, "play/rooms/cards.html", context)


def after_switching(request: HttpRequest, party: Party) -> str:
    """Where the pressed button leads: to more cards, or back to the lobby."""
    shown, typed = ({name: data.get(name, "") for name in ("q", "tag")} for data in (request.GET, request.POST))
    if "all" in request.POST:
        return request.get_full_path()
    if "page" in request.POST:
        return f"{request.path}?{urlencode(shown | {'page': request.POST['page']})}"
    if "search" in request.POST:
        return f"{request.path}?{urlencode(typed)}"
    return reverse("play:table", args=[party.code])


@Limits(work=Work.PAGE)
@decorators.host_page
def top_up(request: HttpRequest, party: Party) -> HttpResponse:
    """Fill a short pool from one other deck, as the set-up page can. No page links here, but programs may post."""
    setup, missing = party.setup, lobby.plain_cards_missing(party)
    if not missing:
        return redirect("play:table", party.code)
    if request.method == "POST":
        finder, slug = DeckOffers(request.user, get_language()), request.POST.get("deck", "").replace("\0", "")
        whole = lobby.whole_deck_ids(setup)
        offers = [
            offer
            for offer in (finder.named([slug]) if slug else finder.find())
            if offer.details.kind == setup.kind and offer.deck.latest and offer.deck.pk not in whole
        ]
        if not offers:
            messages.error(request, gettext("Pick one of these decks."))
        else:
            deck, details = offers[0]
            more = missing + sum(source.filler for source in setup.sources if source.deck == deck.pk)
            filler = DeckSource(deck.pk, details.title, request.user.pk or 0, filler=more, link=deck.slug)
            sources = (*(source for source in setup.sources if source.deck != deck.pk), filler)
            if response := save_setup(request, party, replace(setup, sources=sources)):
                return response
    return render_setup(request, party, setup_form(request, party, None))


@require_POST
@room_page
def close(request: HttpRequest, code: str) -> HttpResponse:
    room = gateway.get_state(code)
    if room.party.host in (member.seat for member in room.party.held_by(devices.identify(request))):
        if not host_handover.may_close(room.party):
            return render_forbidden(request, code, gettext("A stand-in host cannot close the room."))
        lifecycle.close(code)
    return redirect("play:table", code)
