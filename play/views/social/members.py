"""Joining and leaving a group, claiming a guest's row, and the hosts' page of members."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from accounts.request_types import SignedInRequest
from play.models import Group
from play.rooms import groups
from play.social import claims, members, roster
from play.views.social.shortcuts import (
    count_announcement,
    get_group,
    get_hosted_group,
    posted_id,
    refusal_as_message,
)


@login_required
@require_POST
def join(request: SignedInRequest, slug: str) -> HttpResponse:
    group = get_group(slug)
    with refusal_as_message(request):
        members.join(group=group, user=request.user)
    return redirect(group)


@login_required
@require_POST
def leave(request: SignedInRequest, slug: str) -> HttpResponse:
    group = get_group(slug)
    with refusal_as_message(request):
        members.leave(group=group, user=request.user)
        messages.success(request, gettext("You have left the group."))
        return redirect("play:groups")
    return redirect(group)


@login_required
@require_POST
def claim(request: SignedInRequest, slug: str) -> HttpResponse:
    """Make a claim to a guest's row, or answer one. Only the owner may approve their own."""
    group, user = get_group(slug), request.user
    hosts, found = groups.hosted_by(user).contains(group), group.claims.filter(pk=posted_id(request, "claim")).first()
    with refusal_as_message(request):
        match request.POST.get("do"):
            case "ask":
                count_announcement(request.user)
                claims.ask(group=group, user=user, name=request.POST.get("name", "")[:200])
            case _ if found is None:
                messages.info(request, gettext("That claim has been answered or withdrawn."))
            case "approve" if hosts and (found.user != user or user == group.owner):
                claims.approve(claim=found)
                messages.success(request, gettext("The rows are merged. You can undo it under Members."))
            case "drop" if hosts or found.user == user:
                claims.drop(claim=found)
            case _:
                raise PermissionDenied
    return redirect(group)


@login_required
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def manage(request: SignedInRequest, slug: str) -> HttpResponse:
    group = get_hosted_group(request, slug)
    if request.method == "POST":
        with refusal_as_message(request):
            apply_action(request, group)
        return redirect(request.path)
    context = {
        "group": group,
        "owns": group.owner == request.user,
        "people": roster.of(group),
        "removed": group.memberships.filter(removed=True, user__is_active=True).select_related("user").order_by("pk"),
        "claims": group.claims.exclude(approved_at=None).select_related("user").order_by("pk"),
    }
    return render(request, "play/social/members.html", context)


def apply_action(request: SignedInRequest, group: Group) -> None:
    owns, membership = group.owner == request.user, group.memberships.filter(pk=posted_id(request, "member")).first()
    if membership is None:
        messages.info(request, gettext("That person is no longer in the group."))
        return
    match request.POST.get("do"):
        case "remove":
            members.remove(group=group, user=membership.user, by=request.user)
        case "readmit":
            members.readmit(group=group, user=membership.user)
            messages.success(request, gettext("They can join again by the group’s link."))
        case "promote" if owns:
            groups.add_cohost(group=group, username=membership.user.username)
        case "demote" if owns:
            groups.remove_cohost(group=group, username=membership.user.username)
        case _:
            raise PermissionDenied
