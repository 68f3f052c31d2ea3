"""The pages on which a host strikes a text: in an open room, and from a recap."""

from contextlib import suppress

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from accounts import adult
from play import devices
from play.live import striking as live_striking
from play.live.db_threads import DatabaseUnavailable
from play.live.hub import hub
from play.live.live_room import RoomClosed
from play.models import Game
from play.rendering import refusals
from play.results import seats, strike_choices, striking
from play.rooms import gateway
from play.rules.base import MoveRefused
from play.rules.room.events import Strike
from play.rules.room.state import Identity
from play.rules.room.view import Viewer
from play.rules.typed import TypedText
from play.views.decorators import room_page
from play.views.shortcuts import load_room_as_present, render_forbidden
from play.wordings import preferred_languages


@require_http_methods(["GET", "HEAD", "POST"])
@room_page
def in_room(request: HttpRequest, code: str) -> HttpResponse:
    room, host = load_room_as_present(request, code), Viewer(devices.identify(request))
    live = hub.call(gateway.get_scheduler, code).live
    try:
        choices = hub.call(live_striking.choices, live, host, preferred_languages(request))
    except DatabaseUnavailable:
        raise
    except MoveRefused as refused:
        return render_forbidden(request, code, refusals.translate(refused))
    if request.method == "POST":
        move = f"strike::{request.POST.get('kind', '')[:20]}"
        try:
            gateway.make_move(code, host, {"move": move, "text": request.POST.get("text", "")})
        except MoveRefused as refused:
            messages.error(request, refusals.translate(refused))
        else:
            return redirect("play:table", code)
    notes = room.party.setup.rules.NOTES and room.phase == "playing"
    context = {"choices": choices, "notes": notes, "back": reverse("play:table", args=[code]), "in_room": True}
    return render(request, "play/strike.html", context)


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def in_recap(request: HttpRequest, key: str) -> HttpResponse:
    game, who = get_object_or_404(Game, pk=key, ended_at__isnull=False), devices.identify(request)
    if not seats.hosted_by(who).filter(pk=key).exists():
        raise PermissionDenied(_("Only the host can do that."))
    played = seats.held_by(who).filter(game=game).exists()
    choices = strike_choices.in_recap(
        game, played=played, adult=adult.sees_black(request), languages=preferred_languages(request)
    )
    if request.method != "POST":
        return render(request, "play/strike.html", {"choices": choices, "back": game.get_absolute_url()})
    try:
        texts = strike_choices.meant_by(choices, request.POST.get("kind", ""), request.POST.get("text", ""))
        strike_in_open_room(game, who, texts)
    except MoveRefused as refused:
        messages.error(request, refusals.translate(refused))
        return redirect(game)
    same_room = Q(room=game.room_id) if game.room_id else Q(pk=key)
    for struck in texts:
        striking.strike(games=seats.hosted_by(who).filter(same_room), struck=struck)
    messages.success(request, _("That is struck, for everyone."))
    return redirect(game)


def strike_in_open_room(game: Game, who: Identity, texts: tuple[TypedText, ...]) -> None:
    """Strike on the room's screens too, if they still show this game or its host still hosts there."""
    with suppress(RoomClosed):
        if game.room and not game.room.closed_at:
            live = hub.call(gateway.get_scheduler, game.room.code).live
            party, shown = live.state.party, {table.key for table in live.state.tables}
            if game.key in shown or party.is_hosted_by(who):
                hub.call(live_striking.strike, live, Strike(who, texts))
