"""The reader's record with somebody they have played with, where they can also block them."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from play import devices
from play.models import Block
from play.results import together
from play.results.recaps import Player
from play.social import contacts

GAMES_LISTED = 20


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def record(request: HttpRequest, key: str, number: int) -> HttpResponse:
    """The person is named by their seat in one of the reader's games, so the address tells nothing of an account."""
    who, user = devices.identify(request), request.user
    other = get_object_or_404(together.opponents(who), game=key, number=number)
    if request.method == "POST":
        if user.is_authenticated and other.user_id and request.POST.get("block") == "on":
            contacts.block(user=user, other=other.user_id, name=other.name)
            messages.success(request, gettext("They can no longer invite you, and are not told."))
        elif user.is_authenticated and other.user_id:
            contacts.unblock(user=user, other=other.user_id)
        return redirect(request.path)
    found = together.record(who, other)
    context = {
        "record": found,
        "games": found.games[:GAMES_LISTED],
        "them": Player.of(other),
        "you": Player.of(found.games[0].yours),
        "may_block": user.is_authenticated and other.user_id,
        "blocked": Block.objects.filter(user=who.user, blocked=other.user_id or 0).exists(),
    }
    return render(request, "play/results/together.html", context)
