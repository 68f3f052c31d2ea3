"""Finished games: the recap of one, and the list of a person's own."""

from contextlib import suppress

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from accounts import adult
from accounts.links import public_url
from decks import access
from play import devices, recaps, rooms, seats
from play import history as histories
from play.live.room import Closed
from play.live.storage import Unavailable
from play.models import Game
from play.rules.room.events import Withdraw

PAGE = 20


@never_cache
@require_safe
def history(request: HttpRequest) -> HttpResponse:
    who = devices.who(request)
    page = Paginator(histories.games(who), PAGE).get_page(request.GET.get("page", "")[:9])
    context = {
        "page": page,
        "entries": histories.entries(who, list(page)),
        "totals": histories.totals(who),
        "companions": histories.companions(who),
    }
    return render(request, "games/history.html", context)


def way_back(request: HttpRequest, game: Game) -> dict[str, object]:
    """The room, for someone who is still in it. Nobody else learns its code."""
    room, who = game.room, devices.who(request)
    if room and not room.closed_at:
        with suppress(Closed, Unavailable):
            party = rooms.state_of(room.code).party
            if (seated := bool(party.held_by(who))) or who.device in dict(party.screens):
                return {"room": room, "seated": seated}
    return {}


@never_cache
@require_safe
def recap(request: HttpRequest, key: str) -> HttpResponse:
    game, who = Game.objects.select_related("room", "host").filter(pk=key).first(), devices.who(request)
    if game is None:
        return render(request, "games/no_recap.html", status=404)
    context = {"game": game} | way_back(request, game)
    if game.ended_at is None:
        return render(request, "games/no_recap.html", context, status=404)
    held, hosts = list(seats.held_by(who).filter(game=game)), seats.hosted_by(who).filter(pk=key).exists()
    # What a suspended host shared is shared no longer.
    shared = game.shared and (game.host is None or game.host.is_active)
    if not (held or hosts or shared):
        context["own"] = histories.games(who).filter(circle=game.circle).first()
        return render(request, "games/no_recap.html", context, status=403)
    context |= {
        "recap": recaps.of(game, played=bool(held), adult=adult.sees_black(request)),
        "agreed": bool(held) and game.black,
        "held": held,
        "may_withdraw": any(seat.name for seat in held),
        "hosts": hosts,
        "shared": shared,
        "decks": access.listed_decks().filter(pk__in=game.decks).select_related("approved"),
        "address": public_url(request, game.get_absolute_url()),
    }
    return render(request, "games/recap.html", context)


@require_POST
def share(request: HttpRequest, key: str) -> HttpResponse:
    shared = request.POST.get("shared") == "on"
    if not seats.hosted_by(devices.who(request)).filter(pk=key).update(shared=shared):
        raise PermissionDenied(_("Only the host can share a recap."))
    opened, closed = _("Anyone with the link can now see this recap."), _("This recap is for its players again.")
    messages.success(request, opened if shared else closed)
    return redirect("play:recap", key)


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def withdraw(request: HttpRequest, key: str) -> HttpResponse:
    game = get_object_or_404(Game, pk=key)
    named = list(seats.held_by(devices.who(request)).filter(game=game).exclude(name="").order_by("number"))
    if not named:
        return redirect(game)
    if chosen := [seat for seat in named if str(seat.number) == request.POST.get("seat")]:
        seats.withdraw(seat=chosen[0])
        if game.room:
            with suppress(Closed, Unavailable):
                rooms.submit(game.room.code, Withdraw(game.pk, chosen[0].number))
        messages.success(request, _("That name and its answers are erased from this game."))
        return redirect(game)
    return render(request, "games/withdraw.html", {"game": game, "seats": named})
