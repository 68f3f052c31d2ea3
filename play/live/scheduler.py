"""Makes the moves that no person does: who is here, what has run out, and what the computer players decide."""

import asyncio
import logging
from collections.abc import Callable

from play.live import bots
from play.live.db_threads import DatabaseUnavailable
from play.live.heartbeat import PROCESS_ID, Liveness
from play.live.live_room import LiveRoom, RoomClosed
from play.live.wall_clock import now_ms
from play.rules.base import MoveRefused
from play.rules.room import moves
from play.rules.room.events import Presence, ProcessDied, Tick
from play.rules.room.state import Identity

RETRY_MS = 1_000

log = logging.getLogger(__name__)


class RoomScheduler:
    """Any process that holds a room keeps it. Where several make the same move, the log lets one count.

    With no `pulse`, as under a server that never starts the hub, it works only when asked, and nobody goes offline.
    """

    def __init__(self, live: LiveRoom, liveness: Callable[[], Liveness] | None) -> None:
        self.live, self.liveness = live, liveness
        self.timer: asyncio.TimerHandle | None = None
        self.task: asyncio.Task[None] | None = None
        self.due = 0
        self.last_heartbeat_handled = 0  # the heartbeat whose dead have been dealt with
        self.fresh: set[Identity] = set()  # have just opened a socket here, so any other process has probably lost them
        live.changed = self.changed

    def lease(self, who: Identity, millis_more: int) -> None:
        self.live.leases[who] = max(self.live.leases.get(who, 0), now_ms() + millis_more)

    def on_connect(self, who: Identity) -> None:
        self.live.leases.pop(who, None)
        self.fresh.add(who)
        self.wake_at(1)

    def changed(self, party_changed: bool) -> None:
        self.wake_at(1 if party_changed else self.next_move())

    def next_move(self) -> int:
        due = moves.deadline(self.live.state) or 0
        for turn in bots.pending_turns(self.live.state):
            due = min(due or turn.due, turn.due)
        return due

    def wake_at(self, due: int) -> None:
        """A timer that is set too early is left alone: most deadlines are put back long before they come."""
        if self.liveness and due and not 0 < self.due <= due:
            if self.timer:
                self.timer.cancel()
            self.due = due
            self.timer = asyncio.get_running_loop().call_later(max(0, due - now_ms()) / 1000, self.on_timer)

    def on_timer(self) -> None:
        self.due, self.timer = 0, None
        if self.task and not self.task.done():
            self.wake_at(now_ms() + 20)
        else:
            self.task = asyncio.create_task(self.run_due())

    def stop(self) -> None:
        self.liveness = None
        if self.timer:
            self.timer.cancel()

    async def run_due(self) -> None:
        soonest = now_ms() + 5
        try:
            await self.update_presence()
            if self.liveness and not (
                self.liveness().is_current and self.liveness().outage.end <= self.live.state.resumed
            ):
                soonest = now_ms() + RETRY_MS // 4
            else:
                await self.move()
        except MoveRefused:
            soonest = now_ms() + RETRY_MS
        except RoomClosed:
            return
        except Exception:
            log.exception("A room’s clock failed, and will try again.")
            soonest = now_ms() + 5 * RETRY_MS
        failed = soonest > now_ms() + 5
        dues = [due for due in (self.next_move(), *self.live.leases.values(), soonest * failed) if due]
        if dues and not self.live.closed:
            self.wake_at(max(min(dues), soonest))

    async def update_presence(self) -> None:
        live, now = self.live, now_ms()
        if self.liveness:
            liveness = self.liveness()
            # Once a heartbeat: a process that was only slow claims its people back, and has beaten again by the next.
            if liveness.at != self.last_heartbeat_handled:
                for process in {m.via for m in live.state.party.members if m.via} - liveness.living:
                    # One that has only just started has written a move, and a heartbeat that we have yet to read.
                    if process in dict(liveness.dead) or live.at < liveness.at:
                        await live.submit(ProcessDied(process, dict(liveness.dead).get(process, live.at)))
                self.last_heartbeat_handled = liveness.at
            if liveness.outage.end > live.state.resumed:
                await live.submit(liveness.outage)
        live.leases = {who: until for who, until in live.leases.items() if until > now}
        here = {*live.leases, *(listener.viewer.who for listener in live.listeners if not listener.viewer.screen)}
        devices, users = {who.device for who in here}, {who.user for who in here} - {0}
        members = [member for member in live.state.party.members if not member.gone]
        seats = {m.seat for m in members if m.device in devices or (m.user in users and not m.moved)}
        fresh, self.fresh = {m.seat for who in self.fresh for m in live.state.party.held_by(who)}, set()
        arrived = tuple(
            m.seat for m in members if m.seat in seats and (not m.via or (m.seat in fresh and m.via != PROCESS_ID))
        )
        left = tuple(m.seat for m in members if m.via == PROCESS_ID and m.seat not in seats and self.liveness)
        if arrived or left:
            await live.submit(Presence(PROCESS_ID, arrived, left))

    async def move(self) -> None:
        live = self.live
        if 0 < (moves.deadline(live.state) or 0) <= now_ms():
            await live.submit(Tick())
        for turn in bots.pending_turns(live.state):
            if turn.due <= now_ms() and (act := bots.decide(live.state, live.pool, turn)):
                try:
                    await live.submit(act)
                except DatabaseUnavailable:
                    raise
                except MoveRefused:
                    continue  # another process has made this move
