"""Opening a room: to host, or to practise."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import get_language, gettext
from django.views.decorators.http import require_http_methods

from accounts import ratelimit, site_urls
from accounts.request_types import SignedInRequest
from decks import access, starter
from decks.kinds import DECK_KINDS, DEFAULT_KIND
from decks.models.columns import AUDIENCES
from play import devices
from play.forms import NewRoomForm, visible_details
from play.rendering import refusals
from play.results.favourite_characters import favourite_of
from play.rooms import gateway, groups, lifecycle, lookup
from play.rooms.deck_offers import DeckOffers
from play.rules.base import MoveRefused
from play.rules.games import GAMES, PRACTICE_KIND
from play.rules.room.events import Act, Join
from play.rules.room.state import LIVE, MAX_NAME, DeckSource, Setup
from play.rules.room.view import Viewer
from play.views.rooms import chooser

PRACTICE_ROBOTS = 3


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
@devices.ensure_device_cookie
def new_room(request: SignedInRequest) -> HttpResponse:
    form, suggested = new_room_form(request)
    if not chooser.is_refresh(request) and form.is_valid():
        if wait := ratelimit.hit("rooms", f"user{request.user.pk}"):
            return ratelimit.too_many_requests(request, wait)
        name = form.cleaned_data["name"] or request.user.name[:MAX_NAME]
        who = devices.identify(request)
        host = Join(who, name, watching=form.cleaned_data["watch"], cohost=True, character=favourite_of(who))
        site = site_urls.public_root(request)
        try:
            code = lifecycle.open_room(site=site, setup=form.setup(), host=host, classroom=form.is_classroom())
        except MoveRefused as refused:
            form.add_error(None, refusals.translate(refused))
        else:
            return redirect(f"/r/{code}/")
    return chooser.render_with_chooser(
        request,
        "play/rooms/new.html",
        chooser.Chooser(request, form, request.path, suggested=suggested),
        open=lookup.open_rooms_of(request.user)[:5],
        groups=groups.hosted_by(request.user),
    )


def new_room_form(request: SignedInRequest) -> tuple[NewRoomForm, str]:
    """The form, and the id of the deck that is ticked for the host until they pick one. That follows the audience."""
    if request.method != "POST":
        decks, audience = request.GET.getlist("deck"), request.GET.get("audience", "")
        suggested = "" if decks else suggest_deck(request, audience)
        initial = {
            "name": request.user.name[:MAX_NAME],
            "audience": audience,
            "pace": request.GET.get("pace", LIVE),
            "deck": decks or [suggested],
            "tag": request.GET.getlist("tag"),
            "draft": request.GET.get("draft") == "on",
        }
        return NewRoomForm(None, user=request.user, initial=initial), suggested
    data, suggested = chooser.posted_data(request), request.POST.get("suggested", "")
    audience = str(data["audience"]) if data.get("audience") in AUDIENCES else ""
    if data.getlist("deck") != [suggested] or data.get("link") or data.get("collection"):
        suggested = ""
    elif chooser.is_refresh(request) and audience != data.get("listed_audience"):
        data["deck"] = suggested = suggest_deck(request, audience)
    return NewRoomForm(data, user=request.user), suggested


def suggest_deck(request: SignedInRequest, audience: str) -> str:
    """The id of the best deck for this audience, or else of the first game's starter deck."""
    offers = DeckOffers(request.user, get_language()).find(audience=audience) if audience in AUDIENCES else []
    suitable = (offer.deck.slug for offer in offers if offer.suits(audience))
    return next(suitable, starter.slug_for(DEFAULT_KIND.key, get_language()))


@require_http_methods(["GET", "HEAD", "POST"])
@devices.ensure_device_cookie
def practise(request: HttpRequest) -> HttpResponse:
    """Open a practice room with computer players, and start its game. It needs no account."""
    if request.method != "POST":
        return redirect("play:how")
    if wait := ratelimit.hit("rooms", ratelimit.client_address(request)):
        return ratelimit.too_many_requests(request, wait)
    deck = get_object_or_404(access.listed_decks(), slug=starter.slug_for(PRACTICE_KIND, get_language()))
    rules, who = GAMES[PRACTICE_KIND], devices.identify(request)
    source = DeckSource(deck.pk, visible_details(request.user, deck).title)
    code = lifecycle.open_room(
        site=site_urls.public_root(request),
        setup=Setup(PRACTICE_KIND, rules.Options(), (source,), rules.SIDES, timers="off"),
        host=Join(who, gettext("Newcomer"), cohost=True, character=favourite_of(who)),
        then=(Act(who, "robot"),) * PRACTICE_ROBOTS,
        practice=True,
        locked=True,  # and cannot be unlocked, since hosting others needs an account
    )
    gateway.make_move(code, Viewer(who), {"move": "start:0"})
    return redirect(f"/r/{code}/")


def how_to_play(request: HttpRequest) -> HttpResponse:
    return render(request, "play/rooms/how_to_play.html", {"kinds": list(DECK_KINDS)})
