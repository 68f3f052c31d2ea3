"""Planning a group's evening, replying to it, and its calendar entry."""

from contextlib import suppress
from datetime import date, datetime, time
from itertools import islice
from typing import NamedTuple
from zoneinfo import ZoneInfo

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from accounts import site_urls
from accounts.branding import reading
from accounts.request_types import SignedInRequest
from play.models import Evening, Group, Membership
from play.rendering import refusals
from play.rules.base import MoveRefused
from play.social import calendar_entry, evenings, members, schedule
from play.views.social.forms import EveningForm, WhenForm
from play.views.social.shortcuts import count_announcement, get_group, get_hosted_group, refusal_as_message

USUAL_TIME = time(20)
WEEKS_LISTED = 6


class Week(NamedTuple):
    day: date
    starts: datetime | None  # None if it is skipped
    changed: bool
    form: WhenForm  # for moving it


@login_required
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def plan(request: SignedInRequest, slug: str) -> HttpResponse:
    group = get_hosted_group(request, slug)
    evening, action = evenings.find(group), request.POST.get("do", "plan")
    coming = schedule.next_occurrence(evening, timezone.now())
    initial: dict[str, object] = {"at": USUAL_TIME, "zone": timezone.get_current_timezone_name()}
    if evening:
        initial = {"at": evening.time, "zone": evening.zone}
        initial |= {"day": coming.usual_date, "weekly": evening.weekly} if coming else {}
    form = EveningForm(request.POST or None if action == "plan" else None, initial=initial, label_suffix="")
    moving = WhenForm(request.POST if action == "move" else None, auto_id="moved_%s", label_suffix="")
    if request.method == "POST" and not (form.errors or moving.errors):
        try:
            count_announcement(request.user)
            apply_action(request, group, form if action == "plan" else moving)
        except MoveRefused as refused:
            error = refusals.translate(refused)
        else:
            return redirect(group if action in ("plan", "cancel") else request.path)
    else:
        error = ""
    context = {"group": group, "form": form, "evening": coming and evening, "error": error}
    context["weeks"] = weeks(evening, posted_week(request), moving) if evening and coming and evening.weekly else []
    return render(request, "play/social/evening.html", context)


def posted_week(request: HttpRequest) -> date | None:
    with suppress(ValueError):
        return date.fromisoformat(request.POST.get("week", ""))
    return None


def apply_action(request: SignedInRequest, group: Group, form: WhenForm) -> None:
    by, week = request.user, posted_week(request)
    match request.POST.get("do", "plan"):
        case "plan" if form.is_valid():
            evenings.plan(group=group, by=by, **form.cleaned_data)
        case "cancel":
            evenings.cancel(group=group, by=by)
        case "skip" if week:
            evenings.skip_week(group=group, by=by, day=week)
        case "restore" if week:
            evenings.restore_week(group=group, by=by, day=week)
        case "move" if week:
            evenings.move_week(
                group=group, by=by, day=week, to_day=form.cleaned_data["day"], at=form.cleaned_data["at"]
            )
        case _:
            raise evenings.changed_error()


def weeks(evening: Evening, posted: date | None, moving: WhenForm) -> list[Week]:
    """The next few weeks, after any that was moved and is yet to come. One that could not be moved keeps its form."""
    now, changed = timezone.now(), schedule.exceptions(evening)
    days = set(islice(schedule.usual_dates(evening, now), WEEKS_LISTED))
    days.update(day for day, moved in changed.items() if moved and not schedule.is_over(moved, now))
    listed = []
    for day in sorted(days):
        starts = changed.get(day, schedule.usual_start(evening, day))
        local = starts.astimezone(ZoneInfo(evening.zone)) if starts else None
        initial = {"day": local.date(), "at": local.time()} if local else {}
        blank = WhenForm(initial=initial, auto_id=f"week_{day}_%s", label_suffix="")
        listed.append(Week(day, starts, day in changed, moving if day == posted and moving.is_bound else blank))
    return listed


@login_required
@require_POST
def reply(request: SignedInRequest, slug: str) -> HttpResponse:
    group, answer, starts = get_group(slug), request.POST.get("answer", ""), None
    with suppress(ValueError):
        starts = datetime.fromisoformat(request.POST.get("starts", ""))
    with refusal_as_message(request):
        if answer not in Membership.Reply.values:
            raise evenings.changed_error()
        evenings.reply(group=group, user=request.user, starts=starts, answer=Membership.Reply(answer))
    return redirect(group)


@require_safe
@never_cache
def calendar(request: HttpRequest, slug: str) -> HttpResponse:
    """The calendar entry. It needs only the group's link, so a guest can have it and a calendar can subscribe to it."""
    group = get_group(slug)
    if (evening := evenings.find(group)) is None or members.was_removed(request.user, group.circle):
        raise Http404
    url = site_urls.public_url(request, group.get_absolute_url())
    entry = calendar_entry.build(evening, url=url, site_name=reading.current().name, now=timezone.now())
    headers = {"Content-Disposition": 'attachment; filename="evening.ics"'}
    return HttpResponse(entry, content_type="text/calendar; charset=utf-8", headers=headers)
