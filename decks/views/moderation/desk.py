"""The queue and the log, and what all of a moderator's pages share."""

from collections.abc import Callable
from datetime import datetime
from functools import wraps
from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import OuterRef, Q, Subquery
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.models import User
from accounts.requests import SignedInRequest
from decks import access, queue, telling
from decks.errors import Refused
from decks.models.moderation import MAX_REASON, AuditEntry
from decks.pack import tidy

PAGE = 50
View = Callable[..., HttpResponse]


def moderators_only(view: View) -> View:
    @wraps(view)
    def guarded(request: Any, **kwargs: Any) -> HttpResponse:
        if not request.user.moderates:
            raise PermissionDenied
        return view(request, **kwargs)

    return never_cache(login_required(guarded))


def prose(label: Any, **options: Any) -> forms.CharField:
    widget = forms.Textarea(attrs={"rows": 3, "dir": "auto"})
    return forms.CharField(label=label, max_length=MAX_REASON, widget=widget, **options)


class ReasonForm(forms.Form):
    reason = prose(
        _("Reason"), help_text=_("The author reads this, and the log keeps it. Do not quote a card or a report.")
    )

    def refuse(self, error: Refused) -> None:
        self.add_error(error.field if error.field in self.fields else None, str(error))


def onward(user: User, after: datetime | None) -> str:
    """The next thing that waits. Past the last comes the queue, where anything skipped is still listed."""
    following = queue.oldest(user, after=after, count=1) if after else []
    return following[0].get_absolute_url() if following else reverse("decks:queue")


def counts(user: User) -> dict[str, int]:
    found = {name: items.count() for name, items in queue.waiting(user).items()}
    return found | {"all": sum(found.values())}


@require_safe
@moderators_only
def queue_page(request: SignedInRequest) -> HttpResponse:
    waiting = counts(request.user)
    if not waiting["all"]:
        telling.stand_down(request.user)
    only = asked if (asked := request.GET.get("only", "")) in waiting and asked != "all" else ""
    items = queue.oldest(request.user, only=only, count=PAGE)
    context = {
        "items": [(type(item).__name__.lower(), item) for item in items],
        "more": waiting[only or "all"] - len(items),
        "counts": waiting,
        "tab": only or "all",
    }
    return render(request, "decks/moderation/queue.html", context)


@require_safe
@moderators_only
def log_page(request: SignedInRequest) -> HttpResponse:
    person = User.objects.filter(pk=OuterRef("person_number")).values("username")
    entries = AuditEntry.objects.annotate(person=Subquery(person)).order_by("-pk")
    if query := tidy(request.GET.get("q", ""))[:150]:
        named = Q(moderator__iexact=query) | Q(person__iexact=query)
        entries = entries.filter(named | Q(subject__icontains=query) | Q(reason__icontains=query))
    page = Paginator(entries, PAGE).get_page(request.GET.get("page"))
    decisions = access.decisions_for(request.user).filter(pk__in=[entry.decision_number for entry in page])
    context = {
        "page": page,
        "open_to_me": set(decisions.values_list("pk", flat=True)),
        "query": query,
        "counts": counts(request.user),
        "tab": "log",
    }
    return render(request, "decks/moderation/log.html", context)
