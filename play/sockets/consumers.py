"""A table's WebSocket: moves come in as JSON, and the regions that changed go out as HTML."""

import asyncio
import contextlib
import io
import json
from importlib import import_module
from typing import Any

from channels.exceptions import StopConsumer
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.contrib import auth
from django.core.exceptions import DisallowedHost
from django.core.handlers.asgi import ASGIRequest
from django.utils import translation

from play import devices
from play.live import dispatch
from play.live.db_threads import DatabaseUnavailable, database
from play.live.hub import hub
from play.live.live_room import RoomClosed
from play.live.scheduler import RoomScheduler
from play.live.wall_clock import now_ms
from play.rendering import region_html
from play.rules.base import MoveRefused
from play.rules.room.view import Viewer
from play.sockets.outbox import CLOSE_FLOODED, CLOSE_GONE, Outbox
from play.wordings import preferred_languages

OFFLINE_DELAY_MS = 4_000  # before a closed socket counts as offline, so that a reload does not
MAX_TABS = 8
MAX_FLOOD_MESSAGES = 200  # messages refused as a flood, after which the socket is closed


def authenticate(scope: dict[str, Any]) -> tuple[Viewer, str, tuple[str, ...]] | None:
    """Return a socket's viewer, language and cards' languages, or None if its host or origin is not allowed."""
    request = ASGIRequest({**scope, "method": "GET"}, io.BytesIO())
    try:
        host = request.get_host()
    except DisallowedHost:
        return None
    # Browsers always send Origin. A client that omits it has only its own cookies, so it is no cross-site risk.
    origin = request.headers.get("origin", f"http://{host}")
    if origin not in filter(None, (f"http://{host}", f"https://{host}", settings.PARLOUR_URL)):
        return None
    sessions = import_module(settings.SESSION_ENGINE).SessionStore
    key = request.COOKIES.get(settings.SESSION_COOKIE_NAME, "")
    request.session = sessions(key if key.isalnum() else None)  # PostgreSQL would fail on a NUL
    request.user = auth.get_user(request)
    viewer = Viewer(devices.identify(request), "screen" in request.GET)
    return viewer, translation.get_language_from_request(request), preferred_languages(request)


class TableConsumer(AsyncWebsocketConsumer):
    viewer: Viewer
    base_send: Any
    scheduler: RoomScheduler | None = None

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        """Handle one socket, without the channel per socket and thread switch per message that Channels adds."""
        self.scope, self.base_send = scope, send
        try:
            while True:
                message = await receive()
                if message["type"] == "websocket.disconnect":
                    return
                await (self.websocket_receive(message) if self.scheduler else self.connect())
        except StopConsumer:
            return
        finally:
            self.leave()

    async def connect(self) -> None:
        scheduler = None
        with contextlib.suppress(DatabaseUnavailable):
            if found := await database.read(authenticate, self.scope):
                self.viewer, self.language, card_languages = found
                scheduler = await hub.scheduler(self.scope["url_route"]["kwargs"]["code"].upper())
        if scheduler is None or scheduler.live.room_views.viewer_info(self.viewer) is None:
            # A missing room and a missing seat are refused alike, so that sockets cannot be used to guess codes.
            await self.close()
            raise StopConsumer
        self.outbox, self.flood_count = Outbox(scheduler.live, self.viewer, self.language, card_languages), 0
        self.outbox.queue_reply(f"<!--{now_ms()}-->")
        audience = scheduler.live.audience
        tabs = [other for other in audience.listeners if other.viewer == self.viewer and not other.closing]
        if len(tabs) >= MAX_TABS:
            tabs[0].drop()
        audience.add(self.outbox)
        self.scheduler = scheduler
        self.sender = asyncio.create_task(self.send_loop())
        if not self.viewer.screen:
            scheduler.on_connect(self.viewer.who)

    def leave(self) -> None:
        if scheduler := self.scheduler:
            scheduler.live.audience.remove(self.outbox)
            self.sender.cancel()
            if not self.viewer.screen:
                scheduler.lease(self.viewer.who, OFFLINE_DELAY_MS)
                scheduler.wake_at(now_ms() + OFFLINE_DELAY_MS)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        assert self.scheduler
        if self.outbox.closing:
            return  # a client that has stopped reading never gets the close, so ignore its moves
        live, refused = self.scheduler.live, None
        fits = len((text_data or "").encode(errors="replace")) <= dispatch.MAX_BYTES
        fields = parse_message(text_data) if fits else {}
        try:
            dispatch.check_rate_limit(live, self.viewer)
            if text_data == "ping":
                self.outbox.queue_reply(f"<!--{now_ms()}-->")
            elif fits:
                await dispatch.submit_move(live, self.viewer, fields)
            else:
                raise dispatch.too_large_error()
        except MoveRefused as error:
            refused = error
        except RoomClosed:
            return  # send_loop is about to close this socket
        self.flood_count = (
            self.flood_count + 1 if isinstance(refused, dispatch.TooManyMoves) else max(0, self.flood_count - 1)
        )
        if self.flood_count > MAX_FLOOD_MESSAGES:
            self.outbox.close(CLOSE_FLOODED)
        nonce = dispatch.nonce_of(fields)
        if nonce or refused:
            self.outbox.queue_reply(region_html.render_reply(nonce, refused, self.language))
        # A refusal may not have awaited anything, so yield, or a flood would block the event loop.
        if refused:
            await asyncio.sleep(0)

    async def send_loop(self) -> None:
        # The server raises one of these for a socket that has closed meanwhile.
        with contextlib.suppress(OSError, RuntimeError):
            await self.accept()
            while text := await self.outbox.next():
                await self.base_send({"type": "websocket.send", "text": text})
            await self.close(self.outbox.closing or CLOSE_GONE)


def parse_message(text: str | None) -> dict[str, Any]:
    try:
        fields = json.loads(text or "")
    except (ValueError, RecursionError):
        return {}
    return fields if isinstance(fields, dict) else {}
