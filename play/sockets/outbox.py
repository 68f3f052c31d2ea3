"""What one socket has been sent, and what it is to be sent next."""

import asyncio
from collections import deque

from play.live.live_room import LiveRoom
from play.rendering import region_html
from play.rules.room.view import Viewer

CLOSE_GONE, CLOSE_RESTART, CLOSE_FLOODED = 4404, 1012, 1008


class Outbox:
    """Yields the regions changed since its last message, so a slow reader skips ahead and no backlog builds."""

    def __init__(self, live: LiveRoom, viewer: Viewer, language: str) -> None:
        self.live, self.viewer, self.language = live, viewer, language
        self.loop = asyncio.get_running_loop()
        self.replies: deque[str] = deque(maxlen=32)
        self.shown: region_html.PageParts | None = None
        self.pool = live.pool
        self.stale = True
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
        if not self.stale:
            self.stale = True
            # Render every socket's message before sending any, which is faster than alternating with system calls.
            self.loop.call_soon(self.prepare)

    def next(self) -> asyncio.Future[str | None]:
        """Return a future of the next message, or of None once the socket should close."""
        self.waiting = waiting = self.loop.create_future()
        if self.stale:
            self.prepare()
        return waiting

    def prepare(self) -> None:
        """Render the next message, if the socket is waiting for one and there is anything to send."""
        if not (waiting := self.waiting) or waiting.done():
            return
        live, self.stale = self.live, False
        if self.closing or live.closed or not (page_parts := live.room_views.of(self.viewer)):
            waiting.set_result(None)
            return
        text = region_html.render_changes(
            self.shown if self.pool is live.pool else None, page_parts, self.language, live.pool
        )
        self.shown, self.pool = page_parts, live.pool
        if self.replies:
            text += "".join(self.replies)
            self.replies.clear()
        if text:
            waiting.set_result(text)
