"""Makes the moves that no person does: who is here, what has run out, and what the computer players decide."""

import asyncio
import logging
from collections.abc import Callable

from play import bots
from play.live.log import millis
from play.live.pulse import PROCESS, Pulse
from play.live.room import Closed, LiveRoom
from play.live.storage import Unavailable
from play.rules.base import Refused
from play.rules.room import moves
from play.rules.room.events import Lapse, Presence, Tick
from play.rules.room.state import Who

RETRY = 1_000

log = logging.getLogger(__name__)


class Keeper:
    """Any process that holds a room keeps it. Where several make the same move, the log lets one count.

    With no `pulse`, as under a server that never starts the hub, it works only when asked, and nobody goes offline.
    """

    def __init__(self, live: LiveRoom, pulse: Callable[[], Pulse] | None) -> None:
        self.live, self.pulse = live, pulse
        self.timer: asyncio.TimerHandle | None = None
        self.task: asyncio.Task[None] | None = None
        self.due = 0
        self.mourned = 0  # the heartbeat whose dead have been dealt with
        self.fresh: set[Who] = set()  # have just opened a socket here, so any other process has probably lost them
        live.changed = self.changed

    def lease(self, who: Who, millis_more: int) -> None:
        self.live.leases[who] = max(self.live.leases.get(who, 0), millis() + millis_more)

    def welcome(self, who: Who) -> None:
        self.live.leases.pop(who, None)
        self.fresh.add(who)
        self.wake_at(1)

    def changed(self, party_too: bool) -> None:
        self.wake_at(1 if party_too else self.next_move())

    def next_move(self) -> int:
        due = moves.deadline(self.live.state) or 0
        for turn in bots.turns(self.live.state):
            due = min(due or turn.due, turn.due)
        return due

    def wake_at(self, due: int) -> None:
        """A timer that is set too early is left alone: most deadlines are put back long before they come."""
        if self.pulse and due and not 0 < self.due <= due:
            if self.timer:
                self.timer.cancel()
            self.due = due
            self.timer = asyncio.get_running_loop().call_later(max(0, due - millis()) / 1000, self.woken)

    def woken(self) -> None:
        self.due, self.timer = 0, None
        if self.task and not self.task.done():
            self.wake_at(millis() + 20)
        else:
            self.task = asyncio.create_task(self.tend())

    def stop(self) -> None:
        self.pulse = None
        if self.timer:
            self.timer.cancel()

    async def tend(self) -> None:
        soonest = millis() + 5
        try:
            await self.take_attendance()
            if self.pulse and not (self.pulse().steady and self.pulse().outage.end <= self.live.state.resumed):
                soonest = millis() + RETRY // 4
            else:
                await self.move()
        except Refused:
            soonest = millis() + RETRY
        except Closed:
            return
        except Exception:
            log.exception("A room’s clock failed, and will try again.")
            soonest = millis() + 5 * RETRY
        failed = soonest > millis() + 5
        dues = [due for due in (self.next_move(), *self.live.leases.values(), soonest * failed) if due]
        if dues and not self.live.closed:
            self.wake_at(max(min(dues), soonest))

    async def take_attendance(self) -> None:
        live, now = self.live, millis()
        if self.pulse:
            pulse = self.pulse()
            # Once a heartbeat: a process that was only slow claims its people back, and has beaten again by the next.
            if pulse.at != self.mourned:
                for process in {m.via for m in live.state.party.members if m.via} - pulse.living:
                    # One that has only just started has written a move, and a heartbeat that we have yet to read.
                    if process in dict(pulse.dead) or live.at < pulse.at:
                        await live.submit(Lapse(process, dict(pulse.dead).get(process, live.at)))
                self.mourned = pulse.at
            if pulse.outage.end > live.state.resumed:
                await live.submit(pulse.outage)
        live.leases = {who: until for who, until in live.leases.items() if until > now}
        here = {*live.leases, *(listener.viewer.who for listener in live.listeners if not listener.viewer.screen)}
        devices, users = {who.device for who in here}, {who.user for who in here} - {0}
        members = [member for member in live.state.party.members if not member.gone]
        seats = {m.seat for m in members if m.device in devices or (m.user in users and not m.moved)}
        fresh, self.fresh = {m.seat for who in self.fresh for m in live.state.party.held_by(who)}, set()
        arrived = tuple(
            m.seat for m in members if m.seat in seats and (not m.via or (m.seat in fresh and m.via != PROCESS))
        )
        left = tuple(m.seat for m in members if m.via == PROCESS and m.seat not in seats and self.pulse)
        if arrived or left:
            await live.submit(Presence(PROCESS, arrived, left))

    async def move(self) -> None:
        live = self.live
        if 0 < (moves.deadline(live.state) or 0) <= millis():
            await live.submit(Tick())
        for turn in bots.turns(live.state):
            if turn.due <= millis() and (act := bots.decide(live.state, live.pool, turn)):
                try:
                    await live.submit(act)
                except Unavailable:
                    raise
                except Refused:
                    continue  # another process has made this move
