"""A group's permanent page, and the pages for its hosts."""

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

from accounts import ratelimit, site_urls
from accounts.request_types import SignedInRequest
from play import devices, models
from play.live.live_room import RoomClosed
from play.models.rooms import new_key
from play.rendering import refusals
from play.results import standings
from play.rooms import gateway, groups, lookup
from play.rules.base import MoveRefused
from play.rules.room import hosting
from play.rules.room.events import Join
from play.rules.room.state import MAX_NAME, Identity
from play.rules.room.view import Viewer
from play.views.decorators import room_page
from play.views.shortcuts import load_room_as_present, render_forbidden

RECENT_GAMES = 10


@room_page
def save_as_group(request: HttpRequest, code: str) -> HttpResponse:
    room, error = load_room_as_present(request, code), ""
    try:
        hosting.check_host(room, devices.identify(request))
    except MoveRefused as refused:
        return render_forbidden(request, code, refusals.translate(refused))
    if group := models.Group.objects.filter(circle=lookup.circle_of(code)).first():
        return redirect(group)
    if room.party.absent_host:
        return render_forbidden(request, code, gettext("A stand-in host cannot save the room as a group."))
    if not request.user.is_authenticated:
        return redirect_to_login(request.path)
    if request.method == "POST":
        try:
            return redirect(
                groups.create_from_room(party=room.party, owner=request.user, name=request.POST.get("name", ""))
            )
        except MoveRefused as refused:
            error = refusals.translate(refused)
    return render(request, "play/rooms/groups/save.html", {"code": code, "error": error})


@require_safe
@never_cache
def detail(request: HttpRequest, slug: str) -> HttpResponse:
    group = get_object_or_404(groups.active_groups(), slug=slug)
    winners = Prefetch("seats", models.Seat.objects.filter(won=True).exclude(name=""), "winners")
    context = {
        "group": group,
        "code": groups.open_room_code(group),
        "hosts": groups.hosted_by(request.user).filter(pk=group.pk).exists(),
        "address": site_urls.public_url(request, group.get_absolute_url()),
        "standings": standings.for_group(group),
        "games": standings.group_games(group).prefetch_related(winners)[:RECENT_GAMES],
    }
    return render(request, "play/rooms/groups/detail.html", context)


def get_hosted_group(request: SignedInRequest, slug: str) -> models.Group:
    group = get_object_or_404(groups.active_groups(), slug=slug)
    if not groups.hosted_by(request.user).filter(pk=group.pk).exists():
        raise PermissionDenied
    return group


@login_required
@require_POST
@devices.ensure_device_cookie
def meet(request: SignedInRequest, slug: str) -> HttpResponse:
    """Take a host to the group's room, opening one if there is none."""
    group = get_hosted_group(request, slug)
    if wait := ratelimit.hit("rooms", f"user{request.user.pk}"):
        return ratelimit.too_many_requests(request, wait)
    seats = models.Seat.objects.filter(game__circle=group.circle, game__practice=False, user=request.user)
    seat = seats.exclude(name="").last()
    name = seat.name if seat else request.user.name[:MAX_NAME]
    host = Join(devices.identify(request), name, watching="watch" in request.POST, cohost=True)
    try:
        code = groups.get_or_open_room(group=group, host=host, site=site_urls.public_url(request, "/").rstrip("/"))
    except MoveRefused as refused:
        if (found := groups.open_room_code(group)) is None:
            messages.error(request, refusals.translate(refused))
            return redirect(group)
        code = found  # their name is taken, and the room's own form will say so
    return redirect("play:table", code)


@login_required
def group_settings(request: SignedInRequest, slug: str) -> HttpResponse:
    group = get_hosted_group(request, slug)
    if request.method == "POST":
        try:
            return apply_settings_action(request, group)
        except MoveRefused as refused:
            messages.error(request, refusals.translate(refused))
    return render(request, "play/rooms/groups/settings.html", {"group": group, "owns": group.owner == request.user})


def apply_settings_action(request: SignedInRequest, group: models.Group) -> HttpResponse:
    owns, data = group.owner == request.user, request.POST
    match data.get("do"):
        case "rename":
            # Renaming is a move in the open room, so it is rate-limited: by seat, or by account if they have none.
            if code := groups.open_room_code(group):
                with suppress(RoomClosed):
                    gateway.check_rate_limit(code, Viewer(Identity(f"user{request.user.pk}", request.user.pk)))
            groups.rename(group=group, name=data.get("name", ""))
        case "forget":
            groups.forget_questions(group=group)
        case "step-down":
            groups.remove_cohost(group=group, username=request.user.username)
            return redirect(group)
        case "add" if owns:
            groups.add_cohost(group=group, username=data.get("username", ""))
        case "remove" if owns:
            groups.remove_cohost(group=group, username=data.get("username", ""))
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
