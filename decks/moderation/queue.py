"""The moderators' queue: waiting reviews, reports and appeals in one list, oldest first."""

from datetime import datetime
from typing import Any

from django.db.models import Count, Q, QuerySet

from accounts.models import User
from decks.models.moderation import Appeal, Case, Review
from decks.moderation import permissions

QueueItem = Review | Case | Appeal


def waiting_items(user: User) -> dict[str, QuerySet[Any]]:
    cases = permissions.cases_for(user).filter(waiting_since__isnull=False)
    reporters = Count("reports__source", distinct=True, filter=Q(reports__answer=None))
    return {
        "reviews": permissions.waiting_reviews().select_related("version", "deck__owner"),
        "reports": cases.select_related("version", "deck__owner", "person").annotate(reporters=reporters),
        "appeals": permissions.waiting_appeals(user).select_related("decision__version", "deck__owner"),
    }


def oldest_items(user: User, *, only: str = "", after: datetime | None = None, count: int) -> list[QueueItem]:
    found: list[Any] = []
    for name, items in waiting_items(user).items():
        if only in ("", name):
            later = items.filter(waiting_since__gt=after) if after else items
            found += later.order_by("waiting_since", "pk")[:count]
    return sorted(found, key=lambda item: item.waiting_since)[:count]
