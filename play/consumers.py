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

from play import devices, moves, screens
from play.feed import FLOODED, GONE, Feed
from play.live.hub import hub
from play.live.keeper import Keeper
from play.live.log import millis
from play.live.room import Closed
from play.live.storage import Unavailable, storage
from play.rules.base import Refused
from play.rules.room.view import Viewer

LINGER = 4_000  # before a closed socket counts as offline, so that a reload does not
MOST_TABS = 8
PATIENCE = 200  # messages refused as a flood, after which the socket is closed


def visitor(scope: dict[str, Any]) -> tuple[Viewer, str] | None:
    """Who is calling and in which language, or none if they may not."""
    request = ASGIRequest({**scope, "method": "GET"}, io.BytesIO())
    try:
        host = request.get_host()
    except DisallowedHost:
        return None
    # A browser always names the page's origin. Any other client has no cookies but its own to misuse.
    origin = request.headers.get("origin", f"http://{host}")
    if origin not in filter(None, (f"http://{host}", f"https://{host}", settings.PARLOUR_URL)):
        return None
    sessions = import_module(settings.SESSION_ENGINE).SessionStore
    key = request.COOKIES.get(settings.SESSION_COOKIE_NAME, "")
    request.session = sessions(key if key.isalnum() else None)  # PostgreSQL would fail on a NUL
    request.user = auth.get_user(request)
    return Viewer(devices.who(request), "screen" in request.GET), translation.get_language_from_request(request)


class TableConsumer(AsyncWebsocketConsumer):
    viewer: Viewer
    base_send: Any
    keeper: Keeper | None = None

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        """Channels would give each socket a channel and each message a thread hop. A room's sockets need neither."""
        self.scope, self.base_send = scope, send
        try:
            while True:
                message = await receive()
                if message["type"] == "websocket.disconnect":
                    return
                await (self.websocket_receive(message) if self.keeper else self.connect())
        except StopConsumer:
            return
        finally:
            self.leave()

    async def connect(self) -> None:
        keeper = None
        with contextlib.suppress(Unavailable):
            if found := await storage.read(visitor, self.scope):
                self.viewer, self.language = found
                keeper = await hub.keeper(self.scope["url_route"]["kwargs"]["code"].upper())
        if keeper is None or keeper.live.sights.standing(self.viewer) is None:
            # No room and no seat in it are refused alike, so sockets are no way to try codes.
            await self.close()
            raise StopConsumer
        self.feed, self.floods = Feed(keeper.live, self.viewer, self.language), 0
        self.feed.say(f"<!--{millis()}-->")
        tabs = [other for other in keeper.live.listeners if other.viewer == self.viewer and not other.closing]
        if len(tabs) >= MOST_TABS:
            tabs[0].drop()
        self.keeper, keeper.live.listeners[self.feed] = keeper, None
        self.pumping = asyncio.create_task(self.pump())
        if not self.viewer.screen:
            keeper.welcome(self.viewer.who)

    def leave(self) -> None:
        if keeper := self.keeper:
            del keeper.live.listeners[self.feed]
            self.pumping.cancel()
            if not self.viewer.screen:
                keeper.lease(self.viewer.who, LINGER)
                keeper.wake_at(millis() + LINGER)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        assert self.keeper
        if self.feed.closing:
            return  # a socket that is not reading cannot be told, but it has lost its say
        live, refused = self.keeper.live, None
        fits = len((text_data or "").encode(errors="replace")) <= moves.MAX_BYTES
        fields = parse(text_data) if fits else {}
        try:
            moves.spend(live, self.viewer)
            if text_data == "ping":
                self.feed.say(f"<!--{millis()}-->")
            elif fits:
                await moves.make(live, self.viewer, fields)
            else:
                raise moves.too_large()
        except Refused as error:
            refused = error
        except Closed:
            return  # and so is this socket, in a moment
        self.floods = self.floods + 1 if isinstance(refused, moves.Flooding) else max(0, self.floods - 1)
        if self.floods > PATIENCE:
            self.feed.close(FLOODED)
        nonce = moves.nonce_of(fields)
        if nonce or refused:
            self.feed.say(screens.reply(nonce, refused, self.language))
        # A sender that never waits would otherwise keep the loop to itself.
        if refused:
            await asyncio.sleep(0)

    async def pump(self) -> None:
        # The server raises one of these for a socket that has closed meanwhile.
        with contextlib.suppress(OSError, RuntimeError):
            await self.accept()
            while text := await self.feed.next():
                await self.base_send({"type": "websocket.send", "text": text})
            await self.close(self.feed.closing or GONE)


def parse(text: str | None) -> dict[str, Any]:
    try:
        fields = json.loads(text or "")
    except (ValueError, RecursionError):
        return {}
    return fields if isinstance(fields, dict) else {}
