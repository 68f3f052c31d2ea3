"""Submits a room's automatic events: presence, expired deadlines and computer players' moves."""

import asyncio
import logging
from collections.abc import Callable

from play.live import awarding, bots
from play.live.db_threads import DatabaseUnavailable
from play.live.heartbeat import PROCESS_ID, Liveness
from play.live.live_room import LiveRoom, RoomClosed
from play.live.wall_clock import now_ms
from play.rules.base import MoveRefused
from play.rules.room import moves
from play.rules.room.events import Presence, ProcessDied, Tick
from play.rules.room.state import Identity

RETRY_MS = 1_000
AT_ONCE = 1  # a time long past, since 0 means that nothing is due

log = logging.getLogger(__name__)


class RoomScheduler:
    """One room's timer. Every process that holds the room runs one, and the log lets only one duplicate count.

    Without `liveness`, as when the hub was never started, it sets no timers and marks nobody offline.
    """

    def __init__(self, live: LiveRoom, liveness: Callable[[], Liveness] | None) -> None:
        self.live, self.liveness = live, liveness
        self.timer: asyncio.TimerHandle | None = None
        self.task: asyncio.Task[None] | None = None
        self.due = 0
        self.last_heartbeat_handled = 0  # the last one that was checked for dead processes
        # People who have just opened a socket here, and so have probably left any other process.
        self.just_connected: set[Identity] = set()
        live.changed = self.changed

    def lease(self, who: Identity, duration_ms: int) -> None:
        """Count somebody as online for this long, even with no socket. By turns that means nothing."""
        if self.live.state.party.setup.by_turns:
            return
        self.live.leases[who] = max(self.live.leases.get(who, 0), now_ms() + duration_ms)

    def on_connect(self, who: Identity) -> None:
        self.live.leases.pop(who, None)
        self.just_connected.add(who)
        self.wake_at(AT_ONCE)

    def changed(self, members_changed: bool) -> None:
        """Reschedule after the room has changed. A change of members needs a check of presence at once."""
        self.wake_at(AT_ONCE if members_changed else self.next_due())

    def next_due(self) -> int:
        """Return the time of the next deadline or computer player's move, or 0 if there is none."""
        if awarding.tables_due(self.live.state):
            return AT_ONCE
        due = moves.deadline(self.live.state) or 0
        for turn in bots.pending_turns(self.live.state):
            due = min(due or turn.due, turn.due)
        return due

    def wake_at(self, due: int) -> None:
        """Run no later than `due`. An earlier timer is kept, since most deadlines move before they are reached."""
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
        """Submit whatever is due, and set the next timer. Deadlines wait until any outage is in the room's log."""
        not_before = now_ms() + 5
        try:
            await self.update_presence()
            if self.may_have_missed_outage():
                not_before = now_ms() + RETRY_MS // 4
            else:
                await self.submit_due_moves()
        except MoveRefused:
            not_before = now_ms() + RETRY_MS
        except RoomClosed:
            return
        except Exception:
            log.exception("A room’s clock failed, and will try again.")
            not_before = now_ms() + 5 * RETRY_MS
        failed = not_before > now_ms() + 5
        due_times = [due for due in (self.next_due(), *self.live.leases.values(), not_before * failed) if due]
        if due_times and not self.live.closed:
            self.wake_at(max(min(due_times), not_before))

    def may_have_missed_outage(self) -> bool:
        """Whether a live game may be owed time. A game by turns sees an outage in its tick's lateness."""
        if not self.liveness or self.live.state.party.setup.by_turns:
            return False
        return not self.liveness().is_current or self.liveness().outage.end > self.live.state.resumed

    async def update_presence(self) -> None:
        """Submit the dead processes, any outage, and who has come online or gone offline in this process."""
        live, now = self.live, now_ms()
        if live.state.party.setup.by_turns:
            live.leases, self.just_connected = {}, set()
            return
        if self.liveness:
            liveness = self.liveness()
            # Only once per heartbeat, so that a process that was merely slow can mark its people online again.
            if liveness.at != self.last_heartbeat_handled:
                for process in {m.via for m in live.state.party.members if m.via} - liveness.living:
                    # An unknown process may just have started, if the room has moved since we read the heartbeats.
                    if process in dict(liveness.dead) or live.at < liveness.at:
                        await live.submit(ProcessDied(process, dict(liveness.dead).get(process, live.at)))
                self.last_heartbeat_handled = liveness.at
            if liveness.outage.end > live.state.resumed:
                await live.submit(liveness.outage)
        live.leases = {who: until for who, until in live.leases.items() if until > now}
        viewers = [listener.viewer for listener in live.audience.listeners]
        present = {*live.leases, *(viewer.who for viewer in viewers if not viewer.screen)}
        devices, users = {who.device for who in present}, {who.user for who in present} - {0}
        members = [member for member in live.state.party.members if not member.gone]
        seats = {m.seat for m in members if m.device in devices or (m.user in users and not m.moved)}
        connected_seats, self.just_connected = (
            {m.seat for who in self.just_connected for m in live.state.party.held_by(who)},
            set(),
        )
        arrived = tuple(
            m.seat
            for m in members
            if m.seat in seats and (not m.via or (m.seat in connected_seats and m.via != PROCESS_ID))
        )
        left = tuple(m.seat for m in members if m.via == PROCESS_ID and m.seat not in seats and self.liveness)
        if arrived or left:
            await live.submit(Presence(PROCESS_ID, arrived, left))

    async def submit_due_moves(self) -> None:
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
        await awarding.submit_due(live)
