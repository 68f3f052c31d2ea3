"""The feed of decks that entered, changed in or left the library.

A change gets its sequence number when the feed is next read. If it were numbered when written, a slow transaction could
commit a number below a reader's cursor, and that reader would never see it.
"""

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from accounts.storage_faults import skipped_if_disk_is_full
from decks import access
from decks.models import Deck
from decks.models.changes import Change, Feed

PAGE_SIZE = 500


@transaction.atomic(savepoint=False)
def record(deck: Deck) -> None:
    """Record that the deck may have entered, changed in or left the library."""
    Deck.objects.select_for_update(no_key=True).filter(pk=deck.pk).exists()  # so that it cannot change meanwhile
    slug = access.listed_decks().filter(pk=deck.pk).values_list("slug", flat=True).first()
    mark_removed(Change.objects.filter(deck=deck.pk).exclude(slug=slug or ""))
    if slug:
        columns = {"deck_id": deck.pk, "removed": False, "changed_at": timezone.now(), "number": None}
        Change.objects.update_or_create(slug=slug, defaults=columns)


def mark_removed(changes: QuerySet[Change]) -> None:
    changes.update(deck=None, removed=True, changed_at=timezone.now(), number=None)


def since(number: int) -> tuple[list[Change], bool]:
    """Return the next page of changes after this sequence number, and whether more follow."""
    if Change.objects.filter(number=None).exists():
        with skipped_if_disk_is_full():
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
    """Record changes that bypassed `listing.refresh`, such as an edit in the Django admin."""
    mark_removed(Change.objects.filter(deck=None, removed=False))
    entered, left = access.LISTED & Q(change=None), ~access.LISTED & Q(change__isnull=False)
    for deck in Deck.objects.filter(entered | left).only("pk"):
        record(deck)
