"""The moderation queue and the audit log."""

from datetime import datetime

from django.core.paginator import Paginator
from django.db.models import OuterRef, Q, Subquery
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from accounts.models import User
from accounts.request_types import SignedInRequest
from decks.models.collections import DeckCollection
from decks.models.moderation import Appeal, AuditEntry, Case, Review
from decks.moderation import notifications, permissions, queue
from decks.pack import tidy
from decks.views.moderation import decorators

PAGE_SIZE = 50
KINDS = {Review: "review", DeckCollection: "collection", Case: "case", Appeal: "appeal"}  # as the template names them


def next_item_url(user: User, after: datetime | None) -> str:
    """The URL of the next waiting item or, after the last, of the queue, which still lists any that were skipped."""
    following = queue.oldest_items(user, after=after, count=1) if after else []
    return queue.item_url(following[0]) if following else reverse("decks:queue")


def queue_counts(user: User) -> dict[str, int]:
    found = {name: items.count() for name, items in queue.waiting_items(user).items()}
    found["reviews"] += found.pop("collections")
    return found | {"all": sum(found.values())}


@require_safe
@decorators.moderators_only
def queue_page(request: SignedInRequest) -> HttpResponse:
    waiting = queue_counts(request.user)
    if not waiting["all"]:
        notifications.clear_queue_notice(request.user)
    only = asked if (asked := request.GET.get("only", "")) in waiting and asked != "all" else ""
    items = queue.oldest_items(request.user, only=only, count=PAGE_SIZE)
    context = {
        "items": [(KINDS[type(item)], item) for item in items],
        "more": waiting[only or "all"] - len(items),
        "counts": waiting,
        "tab": only or "all",
    }
    return render(request, "decks/moderation/queue.html", context)


@require_safe
@decorators.moderators_only
def log_page(request: SignedInRequest) -> HttpResponse:
    person = User.objects.filter(pk=OuterRef("person_number")).values("username")
    entries = AuditEntry.objects.annotate(person=Subquery(person)).order_by("-pk")
    if query := tidy(request.GET.get("q", ""))[:150]:
        named = Q(moderator__iexact=query) | Q(person__iexact=query)
        entries = entries.filter(named | Q(subject__icontains=query) | Q(reason__icontains=query))
    page = Paginator(entries, PAGE_SIZE).get_page(request.GET.get("page"))
    decisions = permissions.decisions_for(request.user).filter(pk__in=[entry.decision_number for entry in page])
    context = {
        "page": page,
        "open_to_me": set(decisions.values_list("pk", flat=True)),
        "query": query,
        "counts": queue_counts(request.user),
        "tab": "log",
    }
    return render(request, "decks/moderation/log.html", context)
