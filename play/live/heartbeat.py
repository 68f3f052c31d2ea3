"""Detects dead processes and outages. Every process that holds rooms writes a heartbeat each second."""

import secrets
from typing import NamedTuple

from django.conf import settings
from django.db import transaction

from play.live.wall_clock import now_ms
from play.models import Heartbeat
from play.rules.room.events import Outage

INTERVAL_MS = 1_000
OUTAGE_AFTER_MS = 2_500  # this long with no heartbeat from any process is an outage
DEAD_AFTER_MS = 6_000  # a process with no heartbeat for this long is dead

PROCESS_ID = secrets.token_hex(4)


class Liveness(NamedTuple):
    """What this process learned at its last heartbeat: which processes are alive, and the latest outage."""

    at: int = 0
    living: frozenset[str] = frozenset({PROCESS_ID})
    dead: tuple[tuple[str, int], ...] = ()  # each with its last heartbeat
    outage: Outage = Outage(0, 0)

    @property
    def is_current(self) -> bool:
        """Whether the heartbeat is recent enough to rule out an unknown outage, during which no deadline counts."""
        return now_ms() - self.at < OUTAGE_AFTER_MS


@transaction.atomic  # takes SQLite's lock before the clock is read, so that waiting for it counts as an outage
def record_heartbeat() -> Liveness:
    """Write this process's heartbeat, and read the others'."""
    rows = list(Heartbeat.objects.values_list("process", "at", "outage_start", "outage_end"))
    now, last_beats = now_ms(), {process: at for process, at, *_ in rows}
    latest, single_process = max(last_beats.values(), default=0), not settings.REDIS_URL
    outage = max((Outage(*row[2:]) for row in rows), key=lambda known: known.end, default=Outage(0, 0))
    # With no Redis there is one process, so any earlier one is dead, however recent its heartbeat.
    if latest and (now - latest > OUTAGE_AFTER_MS or (single_process and PROCESS_ID not in last_beats)):
        outage = Outage(latest, now)
    # One write, so that no other process sees this heartbeat without the outage that it ends.
    own = {"at": now, "outage_start": outage.start, "outage_end": outage.end}
    if not Heartbeat.objects.filter(process=PROCESS_ID).update(**own):
        Heartbeat.objects.create(process=PROCESS_ID, **own)

    def is_dead(at: int) -> bool:
        if single_process:
            return now - at > DEAD_AFTER_MS or at < outage.end
        # After an outage, give the other processes time to reconnect before counting them as dead.
        return now - at > DEAD_AFTER_MS and now - outage.end > OUTAGE_AFTER_MS

    dead = {process: at for process, at in last_beats.items() if process != PROCESS_ID and is_dead(at)}
    return Liveness(now, frozenset({PROCESS_ID, *last_beats} - dead.keys()), tuple(dead.items()), outage)
