"""What one socket has been sent, and what it is to be sent next."""

import asyncio
from collections import deque
from collections.abc import Sequence

from play.live.live_room import LiveRoom
from play.pools import Pool
from play.rendering import region_html
from play.rules.room.view import RoomViews, Viewer

CLOSE_GONE, CLOSE_RESTART, CLOSE_FLOODED = 4404, 1012, 1008


class Outbox:
    """Yields the regions changed since its last message, so a slow reader skips ahead and no backlog builds."""

    def __init__(self, live: LiveRoom, viewer: Viewer, language: str, card_languages: Sequence[str] = ()) -> None:
        self.live, self.viewer, self.language = live, viewer, language
        self.loop = asyncio.get_running_loop()
        self.replies: deque[str] = deque(maxlen=32)
        self.shown: region_html.PageParts | None = None
        self.card_languages = card_languages
        self.pool, self.cards = live.shown_pool, live.shown_pool.read_in(card_languages)
        self.due: tuple[RoomViews, Pool] | None = live.room_views, live.shown_pool  # the state to send next, if any
        self.waiting: asyncio.Future[str | None] | None = None
        self.closing = 0  # the code to close with

    def queue_reply(self, reply: str) -> None:
        self.replies.append(reply)
        self.wake()

    def close(self, code: int) -> None:
        self.closing = code
        self.wake()

    def drop(self) -> None:
        """Close with the code that makes the client reconnect."""
        self.close(CLOSE_RESTART)

    def wake(self) -> None:
        """Have the room's present state sent, in place of any earlier one that has not gone yet."""
        if not self.due:
            # Render every socket's message before sending any, which is faster than alternating with system calls.
            self.loop.call_soon(self.prepare)
        self.due = self.live.room_views, self.live.shown_pool

    def next(self) -> asyncio.Future[str | None]:
        """Return a future of the next message, or of None once the socket should close."""
        self.waiting = waiting = self.loop.create_future()
        if self.due:
            self.prepare()
        return waiting

    def prepare(self) -> None:
        """Render the next message, if the socket is waiting for one and there is anything to send."""
        if not (self.due and (waiting := self.waiting)) or waiting.done():
            return
        (room_views, pool), self.due = self.due, None
        if self.closing or self.live.closed or not (page_parts := room_views.of(self.viewer)):
            waiting.set_result(None)
            return
        if pool is not self.pool:
            self.shown, self.pool, self.cards = None, pool, pool.read_in(self.card_languages)
        text = region_html.render_changes(self.shown, page_parts, self.language, self.cards)
        self.shown = page_parts
        if self.replies:
            text += "".join(self.replies)
            self.replies.clear()
        if text:
            waiting.set_result(text)
