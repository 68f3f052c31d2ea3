"""The rate limit on moves. A seat has one limit, whichever device, tab or process its moves come through."""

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

    def spend(self, room_views: RoomViews, viewer: Viewer, *, force: bool = False) -> bool:
        """Take a token, and return whether there was one. With `force`, take it even if that overdraws the bucket."""
        viewer_info = room_views.viewer_info(viewer)
        key = viewer_info.seats[0] if viewer_info and viewer_info.seats else viewer.who.device
        allowed, period = ratelimit.parse_rate(settings.PARLOUR_RATES["moves"])
        now = time.monotonic()
        tokens, updated = self.buckets.get(key, (allowed, now))
        tokens = min(allowed, tokens + (now - updated) * allowed / period)
        self.buckets[key] = (tokens - (force or tokens >= 1), now)
        return tokens >= 1

    def count_remote_move(self, room_views: RoomViews, entry: move_log.LogEntry) -> None:
        """Count a move saved by another process. Every process reads every move, so no counter need be shared."""
        _, period = ratelimit.parse_rate(settings.PARLOUR_RATES["moves"])
        recent = wall_clock.now_ms() - entry.at < 1000 * period
        if recent and isinstance(event := codec.loads(entry.event), Act | Start | Configure | ClaimSeat):
            self.spend(room_views, Viewer(event.who), force=True)
