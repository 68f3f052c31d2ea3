"""How many moves each seat may still make. A shared device and a second tab draw on one allowance, on any process."""

import time

from django.conf import settings

from accounts import ratelimit
from play.live import move_log, wall_clock
from play.rules import codec
from play.rules.room.events import Act, ClaimSeat, Configure, Start
from play.rules.room.view import RoomViews, Viewer


class MoveRateLimiter:
    """A token bucket for each seat of a room, and for each screen."""

    def __init__(self) -> None:
        self.buckets: dict[int | str, tuple[float, float]] = {}

    def spend(self, room_views: RoomViews, viewer: Viewer, *, owing: bool = False) -> bool:
        """Whether there was one left. A move that is already made may be had by `owing` it."""
        viewer_info = room_views.viewer_info(viewer)
        key = viewer_info.seats[0] if viewer_info and viewer_info.seats else viewer.who.device
        allowed, period = ratelimit.parse_rate(settings.PARLOUR_RATES["moves"])
        now = time.monotonic()
        left, then = self.buckets.get(key, (allowed, now))
        left = min(allowed, left + (now - then) * allowed / period)
        self.buckets[key] = (left - (owing or left >= 1), now)
        return left >= 1

    def count_remote_move(self, room_views: RoomViews, entry: move_log.LogEntry) -> None:
        """Every process reads every move, so they need share nothing else."""
        _, period = ratelimit.parse_rate(settings.PARLOUR_RATES["moves"])
        recent = wall_clock.now_ms() - entry.at < 1000 * period
        if recent and isinstance(event := codec.loads(entry.event), Act | Start | Configure | ClaimSeat):
            self.spend(room_views, Viewer(event.who), owing=True)
