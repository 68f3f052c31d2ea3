"""How many moves each seat may still make. A shared device and a second tab draw on one allowance, on any process."""

import time

from django.conf import settings

from accounts import limits
from play.live import log
from play.rules import codec
from play.rules.room.events import Act, Claim, Configure, Start
from play.rules.room.view import Sights, Viewer


class Allowances:
    """A token bucket for each seat of a room, and for each screen."""

    def __init__(self) -> None:
        self.buckets: dict[int | str, tuple[float, float]] = {}

    def spend(self, sights: Sights, viewer: Viewer, *, owing: bool = False) -> bool:
        """Whether there was one left. A move that is already made may be had by `owing` it."""
        standing = sights.standing(viewer)
        key = standing.seats[0] if standing and standing.seats else viewer.who.device
        allowed, period = limits.parse(settings.PARLOUR_RATES["moves"])
        now = time.monotonic()
        left, then = self.buckets.get(key, (allowed, now))
        left = min(allowed, left + (now - then) * allowed / period)
        self.buckets[key] = (left - (owing or left >= 1), now)
        return left >= 1

    def made_elsewhere(self, sights: Sights, entry: log.Entry) -> None:
        """Every process reads every move, so they need share nothing else."""
        _, period = limits.parse(settings.PARLOUR_RATES["moves"])
        recent = log.millis() - entry.at < 1000 * period
        if recent and isinstance(event := codec.loads(entry.event), Act | Start | Configure | Claim):
            self.spend(sights, Viewer(event.who), owing=True)
