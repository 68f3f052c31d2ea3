"""Decides which of a room's sockets hear of a change, and when.

A move in a game goes at once to those at its table. Everything else, such as chat, laughs, joins and the overview
of the tables, is paced: the first change goes at once, and those that follow within a pause go together at its end.

When a message arrives must not give a secret away. So a move that somebody cannot see neither starts a pause nor sends
them what is waiting for one, and the length of a pause depends only on the number of sockets.
"""

import asyncio
from typing import Protocol

from play.rendering import region_html
from play.rules.room import side_play
from play.rules.room.state import Table
from play.rules.room.view import RoomViews, Viewer

PAUSE_SECONDS_PER_SOCKET = 0.002  # so a room's paced updates take the same share of a core, whatever its size
NO_TABLE = 0


class Listener(Protocol):
    """A socket, as its room sees it."""

    viewer: Viewer
    closing: int

    def wake(self) -> None: ...
    def drop(self) -> None: ...


class Audience:
    """One room's sockets, and those of them that are waiting for the end of a pause."""

    room_views: RoomViews

    def __init__(self) -> None:
        self.listeners: dict[Listener, int] = {}  # each with the table that it shows, oldest first
        self.waiting: set[Listener] = set()
        self.pause: asyncio.TimerHandle | None = None

    def add(self, listener: Listener) -> None:
        self.listeners[listener] = self.room_views.table_shown_to(listener.viewer)

    def remove(self, listener: Listener) -> None:
        del self.listeners[listener]
        self.waiting.discard(listener)

    def show(self, after: RoomViews) -> None:
        """Wake the sockets that can see how the room has changed, or have them wait for the end of the pause."""
        if not self.listeners:
            self.room_views = after
            return
        before, self.room_views = self.room_views, after
        if after.room.party is before.room.party:
            self.show_moves(before, after)
        else:
            self.waiting.update(self.concerned_by_party_change(before, after))
        if self.waiting and not self.pause:
            self.wake_waiting()

    def show_moves(self, before: RoomViews, after: RoomViews) -> None:
        moved = []
        for number in after.tables_changed_since(before):
            old, new = before.room.tables[number - 1], after.room.tables[number - 1]
            if side_play.is_all_that_changed(old, new):
                self.show_side_play(number, old, new)
            else:
                moved.append(number)
        for listener, table in self.listeners.items():
            if table in moved and (listener not in self.waiting or sees_change(listener.viewer, before, after)):
                listener.wake()
        if after.room.party.setup.approve_answers and any(
            before.room.tables[n - 1].held != after.room.tables[n - 1].held for n in moved
        ):
            self.waiting.update(
                it for it, table in self.listeners.items() if table not in moved and after.is_host(it.viewer)
            )
        if after.phase != before.phase:
            self.waiting.update(self.listeners)
        elif len(after.room.tables) > 1 and any(before.summary(n) != after.summary(n) for n in moved):
            self.waiting.update(listener for listener, table in self.listeners.items() if table == NO_TABLE)

    def show_side_play(self, number: int, old: Table, new: Table) -> None:
        """Show a bet or a laugh to whoever made it. Only the players and the screens are sent the count of laughs."""
        makers, laughed = side_play.changed_by(old, new), old.laughs is not new.laughs
        for listener, table in self.listeners.items():
            if table != number or not (viewer_info := self.room_views.viewer_info(listener.viewer)):
                continue
            if not makers.isdisjoint(viewer_info.seats):
                listener.wake()
            elif laughed and (listener.viewer.screen or not new.match.seated.isdisjoint(viewer_info.seats)):
                self.waiting.add(listener)

    def concerned_by_party_change(self, before: RoomViews, after: RoomViews) -> list[Listener]:
        change = after.change
        if change is None or change.everybody or NO_TABLE in change.chats:
            return list(self.listeners)
        tables = {*after.tables_changed_since(before), *map(after.table_of_member, change.members)}
        if tables:
            tables.add(NO_TABLE)
        tables |= change.chats
        # The host's list of people says who is online.
        return [
            listener
            for listener, table in self.listeners.items()
            if table in tables or (change.members and after.is_host(listener.viewer))
        ]

    def wake_waiting(self) -> None:
        """Wake the sockets that are waiting, if there are any, and start another pause."""
        self.pause = None
        if not self.waiting:
            return
        for listener in self.waiting:
            self.listeners[listener] = self.room_views.table_shown_to(listener.viewer)
            listener.wake()
        self.waiting.clear()
        seconds = PAUSE_SECONDS_PER_SOCKET * len(self.listeners)
        self.pause = asyncio.get_running_loop().call_later(seconds, self.wake_waiting)


def sees_change(viewer: Viewer, before: RoomViews, after: RoomViews) -> bool:
    old, new = before.of(viewer), after.of(viewer)
    return bool(old and new and region_html.has_changed(old, new))
