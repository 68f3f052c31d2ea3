"""The feed of what became of listed decks.

A change gets its number when the feed is next read. Numbered as it is written, a slow transaction could commit a low
number behind a reader's cursor, and that reader would never see it.
"""

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from decks import access
from decks.models import Deck
from decks.models.changes import Change, Feed

PAGE_SIZE = 500


def record(deck: Deck) -> None:
    """Note that the deck may have entered, changed in or left the library. Call it with the deck's row locked."""
    slug = access.listed_decks().filter(pk=deck.pk).values_list("slug", flat=True).first()
    mark_removed(Change.objects.filter(deck=deck.pk).exclude(slug=slug or ""))
    if slug:
        news = {"deck_id": deck.pk, "removed": False, "changed_at": timezone.now(), "number": None}
        Change.objects.update_or_create(slug=slug, defaults=news)


def mark_removed(changes: QuerySet[Change]) -> None:
    changes.update(deck=None, removed=True, changed_at=timezone.now(), number=None)


def since(number: int) -> tuple[list[Change], bool]:
    """The next changes in order, and whether more follow."""
    if Change.objects.filter(number=None).exists():
        assign_numbers()
    found = list(Change.objects.filter(number__gt=number).order_by("number")[: PAGE_SIZE + 1])
    return found[:PAGE_SIZE], len(found) > PAGE_SIZE


@transaction.atomic
def assign_numbers() -> None:
    feed = Feed.objects.select_for_update().get_or_create(pk=1)[0]
    # A locked row is being changed again, and will be numbered after that.
    waiting = Change.objects.select_for_update(skip_locked=True).filter(number=None).order_by("changed_at", "pk")
    changes = list(waiting[: PAGE_SIZE + 1])
    for change in changes:
        change.number = feed.last = feed.last + 1
    Change.objects.bulk_update(changes, ["number"], batch_size=100)
    feed.save()


def last_number() -> int:
    return Feed.objects.values_list("last", flat=True).first() or 0


def record_missed() -> None:
    """Record what went round the verbs, such as an edit in the Django admin."""
    mark_removed(Change.objects.filter(deck=None, removed=False))
    entered, left = access.LISTED & Q(change=None), ~access.LISTED & Q(change__isnull=False)
    for deck_id in list(Deck.objects.filter(entered | left).values_list("pk", flat=True)):
        with transaction.atomic():
            if deck := Deck.objects.select_for_update(no_key=True).filter(pk=deck_id).first():
                record(deck)
