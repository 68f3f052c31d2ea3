"""Saving a room as a group, opening a group's room, and its settings."""

from contextlib import suppress

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts import ratelimit, site_urls
from accounts.request_types import SignedInRequest
from play import devices, models
from play.forms import ChoiceForm
from play.live.live_room import RoomClosed
from play.rendering import refusals
from play.results.favourite_characters import favourite_of
from play.rooms import gateway, groups, lookup
from play.rules.base import MoveRefused
from play.rules.room import hosting
from play.rules.room.events import Join
from play.rules.room.view import Viewer
from play.social import evenings, invitations, members
from play.views.decorators import room_page
from play.views.rooms import chooser
from play.views.shortcuts import load_room_as_present, render_forbidden
from play.views.social.shortcuts import get_hosted_group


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
            group = groups.create_from_room(party=room.party, owner=request.user, name=request.POST.get("name", ""))
        except MoveRefused as refused:
            error = refusals.translate(refused)
        else:
            present = [member.user for member in room.party.members if not member.gone]
            invitations.invite_to_group(group=group, sender=request.user, users=present)
            return redirect(group)
    return render(request, "play/rooms/groups/save.html", {"code": code, "error": error})


@login_required
@require_POST
@devices.ensure_device_cookie
def meet(request: SignedInRequest, slug: str) -> HttpResponse:
    """Take a host to the group's room, opening one if there is none."""
    group = get_hosted_group(request, slug)
    if wait := ratelimit.hit("rooms", f"user{request.user.pk}"):
        return ratelimit.too_many_requests(request, wait)
    name, site = groups.name_at_table(group, request.user), site_urls.public_root(request)
    who = devices.identify(request)
    host = Join(who, name, watching="watch" in request.POST, cohost=True, character=favourite_of(who))
    try:
        code = evenings.open_room(group=group, by=request.user, host=host, site=site)
    except MoveRefused as refused:
        if (found := groups.open_room_code(group)) is None:
            messages.error(request, refusals.translate(refused))
            return redirect(group)
        code = found  # their name is taken, and the room's own form will say so
    return redirect("play:table", code)


@login_required
@never_cache
def group_settings(request: SignedInRequest, slug: str) -> HttpResponse:
    group = get_hosted_group(request, slug)
    choosing = request.POST.get("do") == "choose"
    setup = groups.restrict_sources(group.as_setup(), {group.owner_id, request.user.pk})
    data = chooser.posted_data(request) if choosing else None
    form = ChoiceForm(data, user=request.user, setup=setup, black=not group.classroom)
    try:
        if request.method == "POST" and not choosing:
            return apply_settings_action(request, group)
        if not chooser.is_refresh(request) and form.is_valid():
            groups.choose(group=group, setup=form.setup())
            messages.success(request, gettext("Saved."))
            return redirect(group)
    except MoveRefused as refused:
        messages.error(request, refusals.translate(refused))
    return chooser.render_with_chooser(
        request,
        "play/rooms/groups/settings.html",
        chooser.Chooser(request, form, request.path),
        group=group,
        owns=group.owner == request.user,
        code=groups.open_room_code(group),
    )


def apply_settings_action(request: SignedInRequest, group: models.Group) -> HttpResponse:
    owns, data = group.owner == request.user, request.POST
    match data.get("do"):
        case "rename":
            # Renaming is a move in the open room, so it is rate-limited: by seat, or by account if they have none.
            if code := groups.open_room_code(group):
                with suppress(RoomClosed):
                    gateway.check_rate_limit(code, Viewer(devices.identify_account(request.user.pk)))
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
            members.replace_link(group=group)
        case "delete" if owns:
            members.delete_group(group=group)
            messages.success(request, gettext("The group is deleted."))
            return redirect("play:groups")
        case _:
            raise PermissionDenied
    messages.success(request, gettext("Saved."))
    return redirect("play:group_settings", group.slug)
