"""Periodic jobs that close idle rooms, trim long move logs and delete expired rows."""

from datetime import timedelta

from django.db import transaction
from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from decks.core import batch_writes
from play import models
from play.live import wall_clock
from play.rooms import lifecycle

IDLE_TIMEOUT = timedelta(days=1)
CODE_RETENTION = timedelta(days=30)  # a closed room's code is not reused, so an old link says that it has closed
TRIM_ABOVE_MOVES = 2_000
LOG_RETENTION_MS = 3_600_000  # keep recent moves, so that a lagging process's next insert still conflicts


def live_rooms() -> QuerySet[models.Room]:
    """The open rooms that are not by turns. Those are never swept, and close themselves."""
    return models.Room.objects.filter(closed_at=None, due_at=None)


def trim_logs() -> None:
    """Delete the moves before an old snapshot in each long log.

    Loading never reads them, and a room that is never idle would otherwise keep them for ever.
    """
    numbers = models.Move.objects.filter(room=OuterRef("pk")).values("number")
    first, last = (Subquery(numbers.order_by(order)[:1]) for order in ("number", "-number"))
    for room in live_rooms().alias(moves_kept=last - first).filter(moves_kept__gt=TRIM_ABOVE_MOVES):
        old = room.moves.filter(at__lt=wall_clock.now_ms() - LOG_RETENTION_MS).exclude(snapshot="").order_by("-number")
        if start := old.values_list("number", flat=True).first():
            batch_writes.delete_in_batches(room.moves.filter(number__lt=start))


def delete_unused_pools() -> None:
    """Delete the old pools that no room holds. One that is held is not read again until a room lets go of it."""
    old = models.Pool.objects.filter(used_at__lt=timezone.now() - timedelta(hours=1))
    for digests in batch_writes.batches(list(old.values_list("pk", flat=True))):
        with transaction.atomic():
            # Marking them first locks their rows, so a room that is letting go of one has either done so, or waits.
            old.filter(pk__in=digests).update(used_at=None)
            models.Pool.objects.filter(pk__in=digests, used_at=None, rooms=None).only("digest").delete()


def sweep() -> None:
    """Trim long logs, close idle rooms, and delete expired moves, rooms, pools and heartbeats."""
    trim_logs()
    now, idle_since = timezone.now(), wall_clock.now_ms() - int(IDLE_TIMEOUT.total_seconds() * 1000)
    newest = models.Move.objects.filter(room=OuterRef("pk")).order_by("-number").values("at")[:1]
    rooms = live_rooms().annotate(moved_at=Subquery(newest))
    for code in rooms.filter(Q(moved_at__lt=idle_since) | Q(moved_at=None)).values_list("code", flat=True):
        lifecycle.close(code)
    # A process may have saved a few moves before it learned that the room had closed.
    models.Move.objects.filter(room__in=models.Room.objects.filter(closed_at__gt=now - IDLE_TIMEOUT)).delete()
    models.Room.objects.filter(closed_at__lt=now - CODE_RETENTION).delete()
    delete_unused_pools()
    models.Heartbeat.objects.filter(at__lt=2 * idle_since - wall_clock.now_ms()).delete()
