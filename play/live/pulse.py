"""Which processes are alive, and when none was. Each that holds rooms writes a heartbeat every second."""

import secrets
from typing import NamedTuple

from django.conf import settings
from django.db import transaction

from play.live.log import millis
from play.models import Heartbeat
from play.rules.room.events import Resume

EVERY = 1_000
GAP = 2_500  # with no heartbeat from anyone, is downtime
DEAD = 6_000  # with none from one process, is its end

PROCESS = secrets.token_hex(4)


class Pulse(NamedTuple):
    at: int = 0
    living: frozenset[str] = frozenset({PROCESS})
    dead: tuple[tuple[str, int], ...] = ()  # each with its last heartbeat
    outage: Resume = Resume(0, 0)

    @property
    def steady(self) -> bool:
        """Whether any downtime up to now is known. No deadline may be enforced until it is."""
        return millis() - self.at < GAP


@transaction.atomic  # SQLite waits for its lock before the clock is read, since that wait is downtime too
def beat() -> Pulse:
    rows = list(Heartbeat.objects.values_list("process", "at", "outage_start", "outage_end"))
    now, heard = millis(), {process: at for process, at, *_ in rows}
    latest, alone = max(heard.values(), default=0), not settings.REDIS_URL
    outage = max((Resume(*row[2:]) for row in rows), key=lambda known: known.end, default=Resume(0, 0))
    # With no Redis there is one process, so whatever came before this one has ended, however lately.
    if latest and (now - latest > GAP or (alone and PROCESS not in heard)):
        outage = Resume(latest, now)
    # One write, so that no other process sees this heartbeat without the downtime that it ends.
    own = {"at": now, "outage_start": outage.start, "outage_end": outage.end}
    if not Heartbeat.objects.filter(process=PROCESS).update(**own):
        Heartbeat.objects.create(process=PROCESS, **own)

    def has_ended(at: int) -> bool:
        if alone:
            return now - at > DEAD or at < outage.end
        # When the database comes back, the first process to notice gives the others time to.
        return now - at > DEAD and now - outage.end > GAP

    dead = {process: at for process, at in heard.items() if process != PROCESS and has_ended(at)}
    return Pulse(now, frozenset({PROCESS, *heard} - dead.keys()), tuple(dead.items()), outage)
