"""Starting and stopping a group's games by turns, and sitting them out."""

from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from accounts import site_urls
from accounts.request_types import SignedInRequest
from play.models import Membership
from play.rooms import groups
from play.rules.base import MoveRefused, gettext_noop
from play.rules.room.state import STEP_MS
from play.social import members, series
from play.views.social.shortcuts import count_announcement, get_group, get_hosted_group, refusal_as_message

USUAL_PACE = "1d"


@login_required
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def run(request: SignedInRequest, slug: str) -> HttpResponse:
    group = get_hosted_group(request, slug)
    if request.POST.get("do") == "stop":
        series.stop(group=group, by=request.user)
        return redirect(group)
    setup = group.as_setup()
    pace = request.POST.get("pace", setup.pace if setup.by_turns else USUAL_PACE)
    if request.method == "POST":
        with refusal_as_message(request):
            if pace not in STEP_MS:
                raise MoveRefused(gettext_noop("Choose how long each step may take."))
            count_announcement(request.user)
            site = site_urls.public_root(request)
            series.start(group=group, by=request.user, pace=pace, site=site)
            return redirect(group)
    context = {
        "group": group,
        "setup": setup,
        "pace": pace,
        "resuming": series.has_game_under_way(series.find(group)),
        "code": groups.open_room_code(group),
        "players": members.of(group).exclude(turns=Membership.Turns.SITS_OUT).count(),
    }
    return render(request, "play/social/series.html", context)


@login_required
@require_POST
def take_part(request: SignedInRequest, slug: str) -> HttpResponse:
    group = get_group(slug)
    with refusal_as_message(request):
        series.take_part(group=group, user=request.user, plays=request.POST.get("plays") == "on")
    return redirect(group)
