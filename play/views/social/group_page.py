"""A person's groups, making a group, and its permanent page."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from accounts import site_urls
from accounts.request_types import HtmxRequest, SignedInRequest
from play.models import Group, Membership, Seat
from play.rendering import refusals
from play.results import standings
from play.rooms import groups
from play.rules.base import MoveRefused
from play.social import claims, evenings, members, notifications, roster, schedule, series
from play.views.rooms import chooser, create
from play.views.social.shortcuts import get_group

RECENT_GAMES = 10


@login_required
@require_safe
@never_cache
def my_groups(request: SignedInRequest) -> HttpResponse:
    return render(request, "play/social/groups.html")


@login_required
@require_safe
def own_group(request: SignedInRequest, group_id: int) -> HttpResponse:
    """Where a notice leads: to the group's present link, for its members only."""
    if group := groups.joined_or_hosted_by(request.user).filter(pk=group_id).first():
        return redirect(group)
    messages.info(request, gettext("That is not one of your groups."))
    return redirect("play:groups")


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def new_group(request: SignedInRequest) -> HttpResponse:
    (form, suggested), error = create.new_room_form(request), ""
    if not chooser.is_refresh(request) and form.is_valid():
        name = request.POST.get("group_name", "")
        try:
            group = groups.create(owner=request.user, name=name, setup=form.setup(), classroom=form.is_classroom())
        except MoveRefused as refused:
            error = refusals.translate(refused)
        else:
            return redirect(group)
    decks = chooser.Chooser(request, form, request.path, suggested=suggested)
    return chooser.render_with_chooser(request, "play/social/new_group.html", decks, error=error)


@require_safe
@never_cache
def detail(request: HtmxRequest, slug: str) -> HttpResponse:
    group = get_group(slug)
    membership, hosts = members.find(group, request.user), groups.hosted_by(request.user).contains(group)
    if membership and membership.removed:
        return render(request, "play/social/removed.html", {"group": group}, status=403)
    by_turns = series.find(group)
    context: dict[str, object] = {
        "group": group,
        "membership": membership,
        "hosts": hosts,
        "code": groups.open_room_code(group),
        "series": by_turns,
        "going": series.is_going(by_turns),
        "under_way": series.has_game_under_way(by_turns),
    }
    if request.htmx:
        return render(request, "play/rooms/groups/detail.html#meeting", context)
    if request.user.is_authenticated:
        notifications.mark_read(request.user, url=reverse("play:own_group", args=[group.pk]))
    evening = evenings.find(group)
    coming = schedule.next_occurrence(evening, timezone.now())
    people = roster.of(group, coming.starts if coming else None)
    context |= {
        "evening": evening,
        "coming": coming,
        "address": site_urls.public_url(request, group.get_absolute_url()),
        "people": people,
        "replies": Membership.Reply.choices,
        "own_reply": next((person.reply for person in people if person.membership == membership), ""),
        "attending": [person for person in people if person.reply == Membership.Reply.YES],
        "may_leave": (membership or hosts) and (request.user != group.owner or group.cohosts.exists()),
        "changed_weeks": schedule.changed_weeks(evening, timezone.now()) if evening and coming else [],
    }
    context |= results_context(request, group, is_member=bool(membership), hosts=hosts)
    return render(request, "play/rooms/groups/detail.html", context)


def results_context(request: HttpRequest, group: Group, *, is_member: bool, hosts: bool) -> dict[str, object]:
    """The standings and the latest games, and the claims to guests' rows that the reader can make or answer."""
    rows, user = standings.for_group(group), request.user.pk or 0
    winners = Prefetch("seats", Seat.objects.filter(won=True).exclude(name=""), "winners")
    waiting = group.claims.filter(approved_at=None).select_related("user").order_by("pk")
    shown = list(waiting if hosts else waiting.filter(user=user))
    asked = {claim.name for claim in shown if claim.user_id == user}
    return {
        "standings": rows,
        "games": standings.group_games(group).prefetch_related(winners)[:RECENT_GAMES],
        "claims": shown,
        "claimable": [row for row in claims.claimable(rows, user) if is_member and row.name not in asked],
        "has_guests": any(not row.user for row in rows),
    }
