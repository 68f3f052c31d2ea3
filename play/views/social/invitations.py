"""Inviting people to a room or a group, and a person's own invitations and blocks."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from accounts import site_urls
from accounts.models import User
from accounts.request_types import SignedInRequest
from play import devices
from play.models import Block, Group, Invite, Membership, Room
from play.rendering import refusals
from play.results.recaps import Player
from play.rooms import groups
from play.rules.base import MoveRefused, gettext_noop
from play.rules.room import hosting
from play.social import contacts, invitations, notifications
from play.views.decorators import room_page
from play.views.shortcuts import load_room_as_present, render_forbidden
from play.views.social.shortcuts import count_announcement, get_hosted_group, posted_id, posted_ids, refusal_as_message


@require_http_methods(["GET", "HEAD", "POST"])
@room_page
def to_room(request: HttpRequest, code: str) -> HttpResponse:
    room, user = load_room_as_present(request, code), request.user
    try:
        host = hosting.check_host(room, devices.identify(request))
        if room.party.locked:
            raise MoveRefused(gettext_noop("The room is locked, so nobody new can join."))
    except MoveRefused as refused:
        return render_forbidden(request, code, refusals.translate(refused))
    if not user.is_authenticated:
        return redirect_to_login(request.path)
    if request.method == "POST":
        with refusal_as_message(request):
            chosen = invitable_groups(user).filter(pk__in=posted_ids(request, "group")).values("pk")
            fellows = Membership.objects.filter(group__in=chosen, removed=False).values_list("user", flat=True)
            users = {*chosen_contacts(request), *fellows}
            check_sending(user, users)
            invitations.invite_to_room(party=room.party, sender=user, name=host.name, users=users)
            messages.success(request, gettext("The invitations are sent."))
            return redirect(request.path)
    present = {member.user for member in room.party.members if not member.gone} | room.party.banned_users
    context = contacts_context(request, invitations.sent_by(user, Room.objects.get(code=code)), present)
    return render(request, "play/social/invite.html", context | {"code": code, "groups": invitable_groups(user)})


@login_required
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def to_group(request: SignedInRequest, slug: str) -> HttpResponse:
    group = get_hosted_group(request, slug)
    if request.method == "POST":
        with refusal_as_message(request):
            check_sending(request.user, users := chosen_contacts(request))
            invitations.invite_to_group(group=group, sender=request.user, users=users)
            messages.success(request, gettext("The invitations are sent."))
            return redirect(request.path)
    present = set(group.memberships.values_list("user", flat=True))
    context = contacts_context(request, invitations.sent_by(request.user, group), present)
    context |= {"group": group, "address": site_urls.public_url(request, group.get_absolute_url())}
    return render(request, "play/social/invite.html", context)


def invitable_groups(user: User) -> QuerySet[Group]:
    """The person's groups. Only its hosts may call on a whole class."""
    not_hosted = Group.objects.filter(classroom=True).exclude(pk__in=groups.hosted_by(user).values("pk"))
    return groups.joined_or_hosted_by(user).exclude(pk__in=not_hosted.values("pk"))


def chosen_contacts(request: HttpRequest) -> set[int]:
    seats = contacts.seats_met(devices.identify(request)).filter(pk__in=posted_ids(request, "seat"))
    return set(seats.values_list("user", flat=True))


def check_sending(user: User, users: set[int]) -> None:
    if not users - {user.pk}:
        raise MoveRefused(gettext_noop("Tick somebody to invite, or a group with other members."))
    count_announcement(user)


def contacts_context(request: HttpRequest, invited: set[int], present: set[int]) -> dict[str, object]:
    seats = (seat for seat in contacts.recent(devices.identify(request)) if seat.user_id not in present)
    return {"contacts": [(seat.pk, Player.of(seat), seat.user_id in invited) for seat in seats]}


@login_required
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def own(request: SignedInRequest) -> HttpResponse:
    """The invitations that wait for the person, who may send them any, and whom they have blocked."""
    user = request.user
    if request.method == "POST":
        apply_action(request)
        return redirect(site_urls.local_path(request.POST.get("next", request.path)))
    notifications.mark_read(user, url=request.path)
    context = {
        "invites": invitations.waiting_for(user),
        "senders": contacts.Senders.choices,
        "allowed": contacts.allowed_senders(user),
        "blocks": Block.objects.filter(user=user).order_by("name"),
    }
    return render(request, "play/social/invitations.html", context)


def apply_action(request: SignedInRequest) -> None:
    user = request.user
    invite = Invite.objects.filter(recipient=user, pk=posted_id(request, "invite")).first()
    match request.POST.get("do"):
        case "decline" if invite:
            invitations.dismiss(user=user, target=invite.target)
        case "block" if invite:
            contacts.block(user=user, other=invite.sender_id, name=invite.sender_name)
            messages.success(request, gettext("They can no longer invite you, and are not told."))
        case "unblock":
            Block.objects.filter(user=user, pk=posted_id(request, "block")).delete()
        case "allow" if (senders := request.POST.get("senders", "")) in contacts.Senders.values:
            contacts.allow_senders(user=user, senders=senders)
            messages.success(request, gettext("Saved."))
        case "allow":
            messages.error(request, gettext("Choose who may invite you."))
        case _:
            messages.info(request, gettext("That invitation has ended."))
