"""The moderators' queue: waiting reviews of decks and collections, reports and appeals in one list, oldest first."""

from datetime import datetime
from typing import Any

from django.db.models import Count, Q, QuerySet

from accounts.models import User
from decks.models.collections import DeckCollection
from decks.models.moderation import Appeal, Case, Review
from decks.moderation import collection_review, permissions

QueueItem = Review | DeckCollection | Case | Appeal


def waiting_items(user: User) -> dict[str, QuerySet[Any]]:
    cases = permissions.cases_for(user).filter(waiting_since__isnull=False)
    reporters = Count("reports__source", distinct=True, filter=Q(reports__answer=None))
    return {
        "reviews": permissions.waiting_reviews().select_related("version", "deck__owner"),
        "collections": collection_review.waiting_collections(),
        "reports": cases.select_related("version", "deck__owner", "person").annotate(reporters=reporters),
        "appeals": permissions.waiting_appeals(user).select_related("decision__version", "deck__owner"),
    }


def item_url(item: QueueItem) -> str:
    return item.review_url if isinstance(item, DeckCollection) else item.get_absolute_url()


def oldest_items(user: User, *, only: str = "", after: datetime | None = None, count: int) -> list[QueueItem]:
    found: list[Any] = []
    for name, items in waiting_items(user).items():
        if only in ("", name) or (only, name) == ("reviews", "collections"):
            later = items.filter(waiting_since__gt=after) if after else items
            found += later.order_by("waiting_since", "pk")[:count]
    return sorted(found, key=lambda item: item.waiting_since)[:count]
