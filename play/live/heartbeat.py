"""Which processes are alive, and when none was. Each that holds rooms writes a heartbeat every second."""

import secrets
from typing import NamedTuple

from django.conf import settings
from django.db import transaction

from play.live.wall_clock import now_ms
from play.models import Heartbeat
from play.rules.room.events import Outage

INTERVAL_MS = 1_000
OUTAGE_AFTER_MS = 2_500  # with no heartbeat from anyone, is downtime
DEAD_AFTER_MS = 6_000  # with none from one process, is its end

PROCESS_ID = secrets.token_hex(4)


class Liveness(NamedTuple):
    at: int = 0
    living: frozenset[str] = frozenset({PROCESS_ID})
    dead: tuple[tuple[str, int], ...] = ()  # each with its last heartbeat
    outage: Outage = Outage(0, 0)

    @property
    def is_current(self) -> bool:
        """Whether any downtime up to now is known. No deadline may be enforced until it is."""
        return now_ms() - self.at < OUTAGE_AFTER_MS


@transaction.atomic  # SQLite waits for its lock before the clock is read, since that wait is downtime too
def record_heartbeat() -> Liveness:
    rows = list(Heartbeat.objects.values_list("process", "at", "outage_start", "outage_end"))
    now, heard = now_ms(), {process: at for process, at, *_ in rows}
    latest, alone = max(heard.values(), default=0), not settings.REDIS_URL
    outage = max((Outage(*row[2:]) for row in rows), key=lambda known: known.end, default=Outage(0, 0))
    # With no Redis there is one process, so whatever came before this one has ended, however lately.
    if latest and (now - latest > OUTAGE_AFTER_MS or (alone and PROCESS_ID not in heard)):
        outage = Outage(latest, now)
    # One write, so that no other process sees this heartbeat without the downtime that it ends.
    own = {"at": now, "outage_start": outage.start, "outage_end": outage.end}
    if not Heartbeat.objects.filter(process=PROCESS_ID).update(**own):
        Heartbeat.objects.create(process=PROCESS_ID, **own)

    def has_ended(at: int) -> bool:
        if alone:
            return now - at > DEAD_AFTER_MS or at < outage.end
        # When the database comes back, the first process to notice gives the others time to.
        return now - at > DEAD_AFTER_MS and now - outage.end > OUTAGE_AFTER_MS

    dead = {process: at for process, at in heard.items() if process != PROCESS_ID and has_ended(at)}
    return Liveness(now, frozenset({PROCESS_ID, *heard} - dead.keys()), tuple(dead.items()), outage)
