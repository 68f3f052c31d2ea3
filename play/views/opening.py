"""Opening a room: to host, or to practise."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import get_language, gettext
from django.views.decorators.http import require_http_methods

from accounts import limits, links
from accounts.requests import SignedInRequest
from decks import access, starter
from decks.pack import Kind
from play import devices, groups, rooms, screens
from play.forms import OpenForm, shown
from play.rules.base import Refused
from play.rules.games import GAMES
from play.rules.room.events import Act, Join
from play.rules.room.state import MAX_NAME, Setup, Source
from play.rules.room.view import Viewer

PRACTICE_ROBOTS = 3


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
@devices.remembered
def new(request: SignedInRequest) -> HttpResponse:
    form = OpenForm(request.POST if request.method == "POST" else None, user=request.user)
    own_name = request.user.name[:MAX_NAME]
    if form.is_valid():
        if wait := limits.wait("rooms", f"user{request.user.pk}"):
            return limits.too_many(request, wait)
        given = form.cleaned_data
        host = Join(devices.who(request), given["name"] or own_name, watching=given["watch"], cohost=True)
        site = links.public_url(request, "/").rstrip("/")
        try:
            code = rooms.open_room(site=site, setup=form.setup(), host=host, classroom=given["classroom"])
        except Refused as refused:
            form.add_error(None, screens.explain(refused))
        else:
            return redirect(f"/r/{code}/")
    form.initial.update(name=own_name, draft=request.GET.get("draft") == "on")
    first = [slug.replace("\0", "") for slug in request.GET.getlist("deck")[:20]]
    shelves = form.shelves(first or [starter.slug_for(Kind.PERSONAL, get_language())])
    mine = {"open": rooms.rooms_of(request.user)[:5], "groups": groups.hosted_by(request.user)}
    return render(request, "play/new.html", {"form": form, "shelves": shelves, **mine})


@require_http_methods(["GET", "HEAD", "POST"])
@devices.remembered
def practise(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return redirect("play:how")
    if wait := limits.wait("rooms", limits.address(request)):
        return limits.too_many(request, wait)
    deck = get_object_or_404(access.listed_decks(), slug=starter.slug_for(Kind.NUMBER, get_language()))
    rules, who = GAMES[Kind.NUMBER], devices.who(request)
    source = Source(deck.pk, shown(request.user, deck).title)
    code = rooms.open_room(
        site=links.public_url(request, "/").rstrip("/"),
        setup=Setup(Kind.NUMBER.value, rules.Options(), (source,), rules.SIDES, timers="off"),
        host=Join(who, gettext("Newcomer"), cohost=True),
        then=(Act(who, "robot"),) * PRACTICE_ROBOTS,
        practice=True,
        locked=True,  # for good, since hosting others takes an account
    )
    rooms.make_move(code, Viewer(who), {"move": "start:0"})
    return redirect(f"/r/{code}/")


def how(request: HttpRequest) -> HttpResponse:
    return render(request, "play/how.html")
