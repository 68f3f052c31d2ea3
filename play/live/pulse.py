"""Which processes are alive, and when none was. Each that holds rooms writes a heartbeat every second."""

import secrets
from typing import NamedTuple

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


def beat() -> Pulse:
    rows = list(Heartbeat.objects.values_list("process", "at", "outage_start", "outage_end"))
    own = Heartbeat.objects.filter(process=PROCESS)
    # This write comes first because it may have to wait for a lock, and the wait is downtime too.
    if not own.update(at=millis()):
        Heartbeat.objects.create(process=PROCESS, at=millis())
    now, latest = millis(), max((row[1] for row in rows), default=0)
    outage = max((Resume(*row[2:]) for row in rows), key=lambda known: known.end, default=Resume(0, 0))
    if latest and now - latest > GAP:
        outage = Resume(latest, now)
        own.update(at=now, outage_start=latest, outage_end=now)
    dead = tuple((process, at) for process, at, *_ in rows if now - at > DEAD and process != PROCESS)
    return Pulse(now, frozenset({PROCESS, *(row[0] for row in rows)} - dict(dead).keys()), dead, outage)
