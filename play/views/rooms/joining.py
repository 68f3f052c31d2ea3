"""The box that takes a room's code or link, and the form for joining a room."""

import re

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET

from accounts import ratelimit
from accounts.request_limits import Limits, Work
from play import devices
from play.models import Room
from play.rendering import refusals
from play.results.favourite_characters import favourite_of
from play.rooms import gateway, groups, lookup, recent_seats
from play.rules.base import MoveRefused, gettext_noop
from play.rules.room import membership, seat_transfers
from play.rules.room.events import AskSeat, Join
from play.rules.room.state import MAX_NAME, Party
from play.social import invitations, members

GROUP_OR_SEAT_LINK = re.compile(r"/g/[0-9a-f]{20}\b|/r/[A-Z]+/seat/[\w.-]+", re.ASCII)


@Limits(work=Work.GAME)
@require_GET
def find(request: HttpRequest) -> HttpResponse:
    """Redirect to the room, group or seat whose code or link was typed."""
    typed = request.GET.get("code", "")
    if link := GROUP_OR_SEAT_LINK.search(typed):
        return redirect(f"{link[0]}/")
    if code := lookup.normalize_code(typed):
        return redirect("play:table", code)
    return render(request, "play/rooms/not_found.html")


def join_form(request: HttpRequest, party: Party) -> HttpResponse:
    """Show and handle the forms for somebody with no seat: joining, and asking the host for a seat back."""
    who, name, error = devices.identify(request), request.POST.get("name"), ""
    cohost = bool(party.group) and groups.hosted_by(request.user).filter(circle=lookup.circle_of(party.code)).exists()
    banned = party.is_banned(who)
    context = {
        "party": party,
        "banned": banned,
        "unseated": "" if banned else recent_seats.lost_seat_message(request, party),
    }
    if "ask" in request.POST:
        if wait := ratelimit.hit("guests", ratelimit.client_address(request)):
            return ratelimit.too_many_requests(request, wait)
        try:
            gateway.submit(party.code, AskSeat(who, request.POST["ask"][:200]))
        except MoveRefused as refused:
            context["ask_error"] = refusals.translate(refused)
        else:
            return redirect(request.path)
    elif name is None and (pending := seat_transfers.request_of(party, who)):
        return render(request, "play/rooms/waiting_for_host.html", {"member": party.member(pending.seat)})
    elif name is None and "asked" in request.GET:
        context["unseated"] = gettext_noop("The host did not give you that seat.")
    try:
        if party.group and members.was_removed(request.user, lookup.circle_of(party.code)):
            raise members.removed_error()
        if not cohost:
            membership.check_may_enter(party, who)
    except MoveRefused as refused:
        return render(request, "play/rooms/join.html", context | {"barred": refusals.translate(refused)}, status=403)
    if name is not None:
        if wait := ratelimit.hit("guests", ratelimit.client_address(request)):
            return ratelimit.too_many_requests(request, wait)
        try:
            gateway.submit(party.code, Join(who, name[:200], "watch" in request.POST, cohost, favourite_of(who)))
        except MoveRefused as refused:
            error = refusals.translate(refused)
        else:
            if request.user.is_authenticated:
                invitations.dismiss(user=request.user, target=Room.objects.get(code=party.code))
            return redirect(request.path)
    if name is None:
        name = request.user.name[:MAX_NAME] if request.user.is_authenticated else ""
    return render(request, "play/rooms/join.html", context | {"name": name[:200], "error": error})
