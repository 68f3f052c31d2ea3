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
from play import devices
from play.forms import NewRoomForm, visible_details
from play.rendering import refusals
from play.rooms import gateway, groups, lifecycle, lookup
from play.rules.base import MoveRefused
from play.rules.games import GAMES, PRACTICE_KIND
from play.rules.room.events import Act, Join
from play.rules.room.state import MAX_NAME, DeckSource, Setup
from play.rules.room.view import Viewer

PRACTICE_ROBOTS = 3


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
@devices.ensure_device_cookie
def new_room(request: SignedInRequest) -> HttpResponse:
    form = NewRoomForm(request.POST if request.method == "POST" else None, user=request.user)
    own_name = request.user.name[:MAX_NAME]
    if form.is_valid():
        if wait := ratelimit.hit("rooms", f"user{request.user.pk}"):
            return ratelimit.too_many_requests(request, wait)
        data = form.cleaned_data
        host = Join(devices.identify(request), data["name"] or own_name, watching=data["watch"], cohost=True)
        site = site_urls.public_url(request, "/").rstrip("/")
        try:
            code = lifecycle.open_room(site=site, setup=form.setup(), host=host, classroom=data["classroom"])
        except MoveRefused as refused:
            form.add_error(None, refusals.translate(refused))
        else:
            return redirect(f"/r/{code}/")
    form.initial.update(name=own_name, draft=request.GET.get("draft") == "on")
    preselected = [slug.replace("\0", "") for slug in request.GET.getlist("deck")[:20]]
    shelves = form.shelves(preselected or [starter.slug_for(DEFAULT_KIND.key, get_language())])
    own_rooms = {"open": lookup.open_rooms_of(request.user)[:5], "groups": groups.hosted_by(request.user)}
    return render(request, "play/rooms/new.html", {"form": form, "shelves": shelves, **own_rooms})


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
        site=site_urls.public_url(request, "/").rstrip("/"),
        setup=Setup(PRACTICE_KIND, rules.Options(), (source,), rules.SIDES, timers="off"),
        host=Join(who, gettext("Newcomer"), cohost=True),
        then=(Act(who, "robot"),) * PRACTICE_ROBOTS,
        practice=True,
        locked=True,  # and cannot be unlocked, since hosting others needs an account
    )
    gateway.make_move(code, Viewer(who), {"move": "start:0"})
    return redirect(f"/r/{code}/")


def how_to_play(request: HttpRequest) -> HttpResponse:
    return render(request, "play/rooms/how_to_play.html", {"kinds": list(DECK_KINDS)})
