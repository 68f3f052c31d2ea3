"""Offering a rematch from a recap, or joining the one that was offered."""

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from accounts import site_urls
from play import devices
from play.results import history, seats
from play.results.favourite_characters import favourite_of
from play.rules.room.events import Join
from play.social import rematches
from play.views.social.shortcuts import count_announcement, refusal_as_message


@require_POST
@devices.ensure_device_cookie
def rematch(request: HttpRequest, key: str) -> HttpResponse:
    who = devices.identify(request)
    game = get_object_or_404(history.games(who), pk=key)
    if game.practice:
        raise PermissionDenied
    if room := rematches.open_room_of(game):
        return redirect(room)
    if not request.user.is_authenticated:
        return redirect_to_login(game.get_absolute_url())
    seat = seats.own_seats(who).filter(game=game).last()
    host = Join(
        who, (seat and seat.name) or request.user.name, watching=seat is None, cohost=True, character=favourite_of(who)
    )
    with refusal_as_message(request):
        count_announcement(request.user)
        site = site_urls.public_root(request)
        return redirect("play:table", rematches.offer(game=game, by=request.user, host=host, site=site))
    return redirect(game)
