"""A finished game's recap: showing it, sharing it, and taking a name out of it."""

from contextlib import suppress

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from accounts import adult
from accounts.site_urls import public_url
from decks import access
from play import devices
from play.live.db_threads import DatabaseUnavailable
from play.live.live_room import RoomClosed
from play.models import Game
from play.results import history, recaps, seats
from play.rooms import gateway
from play.rules.room.events import Withdraw
from play.social import notifications
from play.wordings import preferred_languages


def room_link_context(request: HttpRequest, game: Game) -> dict[str, object]:
    """The context for a link back to the room. It is empty for anyone not in the room, who must not learn its code."""
    room, who = game.room, devices.identify(request)
    if room and not room.closed_at:
        with suppress(RoomClosed, DatabaseUnavailable):
            party = gateway.get_state(room.code).party
            if (seated := bool(party.held_by(who))) or who.device in dict(party.screens):
                return {"room": room, "seated": seated}
    return {}


@never_cache
@require_safe
def recap(request: HttpRequest, key: str) -> HttpResponse:
    game, who = Game.objects.select_related("room", "host").filter(pk=key).first(), devices.identify(request)
    if game is None:
        return render(request, "play/results/no_recap.html", status=404)
    context = {"game": game} | room_link_context(request, game)
    if game.ended_at is None:
        return render(request, "play/results/no_recap.html", context, status=404)
    held, hosts = list(seats.held_by(who).filter(game=game)), seats.hosted_by(who).filter(pk=key).exists()
    # A recap is not shared while its host is suspended.
    shared = game.shared and (game.host is None or game.host.is_active)
    if not (held or hosts or shared):
        context["own"] = history.games(who).filter(circle=game.circle).first()
        return render(request, "play/results/no_recap.html", context, status=403)
    context |= {
        "recap": recaps.build_recap(
            game, played=bool(held), adult=adult.sees_black(request), languages=preferred_languages(request)
        ),
        "agreed": bool(held) and game.black,
        "held": held,
        "may_withdraw": any(seat.name for seat in held),
        "hosts": hosts,
        "shared": shared,
        "decks": access.listed_decks().filter(pk__in=game.decks).select_related("approved"),
        "address": public_url(request, game.get_absolute_url()),
    }
    if held and request.user.is_authenticated:
        notifications.mark_read(request.user, url=request.path)
    return render(request, "play/results/recap.html", context)


@require_POST
def share(request: HttpRequest, key: str) -> HttpResponse:
    shared = request.POST.get("shared") == "on"
    if not seats.hosted_by(devices.identify(request)).filter(pk=key).update(shared=shared):
        raise PermissionDenied(_("Only the host can share a recap."))
    opened, closed = _("Anyone with the link can now see this recap."), _("This recap is for its players again.")
    messages.success(request, opened if shared else closed)
    return redirect("play:recap", key)


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def withdraw(request: HttpRequest, key: str) -> HttpResponse:
    game = get_object_or_404(Game, pk=key)
    named = list(seats.held_by(devices.identify(request)).filter(game=game).exclude(name="").order_by("number"))
    if not named:
        return redirect(game)
    if chosen := [seat for seat in named if str(seat.number) == request.POST.get("seat")]:
        seats.anonymize(seat=chosen[0])
        if game.room:
            with suppress(RoomClosed, DatabaseUnavailable):
                gateway.submit(game.room.code, Withdraw(game.pk, chosen[0].number))
        messages.success(request, _("That name and its answers are erased from this game."))
        return redirect(game)
    return render(request, "play/results/withdraw.html", {"game": game, "seats": named})
