"""A group's lasting page, and its hosts' pages."""

from contextlib import suppress

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts import limits, links
from accounts.requests import SignedInRequest
from play import devices, groups, models, rooms, screens
from play.live.room import Closed
from play.models.rooms import new_key
from play.rules.base import Refused
from play.rules.room import hosting
from play.rules.room.events import Join
from play.rules.room.state import MAX_NAME, Who
from play.rules.room.view import Viewer
from play.views.door import refusal, room_page, step_aside

RECENT = 10


@room_page
def save(request: HttpRequest, code: str) -> HttpResponse:
    room, error = step_aside(request, code), ""
    try:
        hosting.check_host(room, devices.who(request))
    except Refused as refused:
        return refusal(request, code, screens.explain(refused))
    if group := models.Group.objects.filter(circle=rooms.circle_of(code)).first():
        return redirect(group)
    if room.party.absent_host:
        return refusal(request, code, gettext("A stand-in host cannot save the room as a group."))
    if not request.user.is_authenticated:
        return redirect_to_login(request.path)
    if request.method == "POST":
        try:
            return redirect(groups.save(party=room.party, owner=request.user, name=request.POST.get("name", "")))
        except Refused as refused:
            error = screens.explain(refused)
    return render(request, "play/groups/save.html", {"code": code, "error": error})


@require_safe
@never_cache
def page(request: HttpRequest, slug: str) -> HttpResponse:
    group = get_object_or_404(groups.reachable(), slug=slug)
    winners = Prefetch("seats", models.Seat.objects.filter(won=True).exclude(name=""), "winners")
    context = {
        "group": group,
        "code": groups.open_code(group),
        "hosts": groups.hosted_by(request.user).filter(pk=group.pk).exists(),
        "address": links.public_url(request, group.get_absolute_url()),
        "standings": groups.standings(group),
        "games": groups.games(group).prefetch_related(winners)[:RECENT],
    }
    return render(request, "play/groups/group.html", context)


def hosted(request: SignedInRequest, slug: str) -> models.Group:
    group = get_object_or_404(groups.reachable(), slug=slug)
    if not groups.hosted_by(request.user).filter(pk=group.pk).exists():
        raise PermissionDenied
    return group


@login_required
@require_POST
@devices.remembered
def meet(request: SignedInRequest, slug: str) -> HttpResponse:
    group = hosted(request, slug)
    if wait := limits.wait("rooms", f"user{request.user.pk}"):
        return limits.too_many(request, wait)
    seats = models.Seat.objects.filter(game__circle=group.circle, game__practice=False, user=request.user)
    seat = seats.exclude(name="").last()
    name = seat.name if seat else request.user.name[:MAX_NAME]
    host = Join(devices.who(request), name, watching="watch" in request.POST, cohost=True)
    try:
        code = groups.meet(group=group, host=host, site=links.public_url(request, "/").rstrip("/"))
    except Refused as refused:
        if (found := groups.open_code(group)) is None:
            messages.error(request, screens.explain(refused))
            return redirect(group)
        code = found  # their name is taken, and the room's own form will say so
    return redirect("play:table", code)


@login_required
def settings(request: SignedInRequest, slug: str) -> HttpResponse:
    group = hosted(request, slug)
    if request.method == "POST":
        try:
            return change(request, group)
        except Refused as refused:
            messages.error(request, screens.explain(refused))
    return render(request, "play/groups/settings.html", {"group": group, "owns": group.owner == request.user})


def change(request: SignedInRequest, group: models.Group) -> HttpResponse:
    owns, given = group.owner == request.user, request.POST
    match given.get("do"):
        case "rename":
            if code := groups.open_code(group):  # where it is a move; without a seat there, the account is counted
                with suppress(Closed):
                    rooms.spend(code, Viewer(Who(f"user{request.user.pk}", request.user.pk)))
            groups.rename(group=group, name=given.get("name", ""))
        case "forget":
            groups.forget_questions(group=group)
        case "step-down":
            groups.remove_cohost(group=group, username=request.user.username)
            return redirect(group)
        case "add" if owns:
            groups.add_cohost(group=group, username=given.get("username", ""))
        case "remove" if owns:
            groups.remove_cohost(group=group, username=given.get("username", ""))
        case "relink" if owns:
            group.slug = new_key()
            group.save(update_fields=["slug"])
        case "delete" if owns:
            groups.delete(group=group)
            messages.success(request, gettext("The group is deleted."))
            return redirect("play:new")
        case _:
            raise PermissionDenied
    messages.success(request, gettext("Saved."))
    return redirect("play:group_settings", group.slug)
