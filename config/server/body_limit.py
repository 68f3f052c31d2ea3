"""ASGI middleware that decides, before a body is read, how large it may be, and drops one that stalls."""

import asyncio
from collections import Counter
from collections.abc import Awaitable
from functools import partial
from importlib import import_module
from typing import Any

from django.conf import settings
from django.contrib import auth
from django.db import Error, close_old_connections

from accounts import ratelimit, tokens
from accounts.request_limits import FILE_BYTES, SMALL_BYTES, Work
from config.server import refusals, routes
from config.server.thread_pools import POOLS, Busy
from config.server.types import Application, Message, Receive, Send
from config.server.wsgi_environ import request_without_body
from decks.api.error_body import is_api_path

# Lets a file of exactly the limit fit in a multipart form, with its boundaries and other fields.
MULTIPART_OVERHEAD_BYTES = 64 * 1024
# Python needs some 200 bytes to decode each %XX of a form. A long text is sent as multipart, which has none.
MAX_ESCAPES = 400_000
# A body has stalled when the next `PROGRESS_BYTES` of it take longer than `STALL_SECONDS`.
STALL_SECONDS, PROGRESS_BYTES = 20, 8 * 1024
MAX_UPLOADS, MAX_UPLOADS_EACH = 32, 8


def limit_bodies(app: Application) -> Application:
    uploads: Counter[str] = Counter()

    async def limited(scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await app(scope, receive, send)
        body = LimitedBody(scope, receive, send, uploads)
        try:
            if await body.admit(int(dict(scope["headers"]).get(b"content-length", 0))):
                await app(scope, body.receive, send)
        finally:
            body.release()

    return limited


class LimitedBody:
    """One request's body. Past `SMALL_BYTES` it is an upload, and is counted in `uploads` until it is answered."""

    def __init__(self, scope: Message, receive: Receive, send: Send, uploads: Counter[str]) -> None:
        self.scope, self.receive_any, self.send, self.uploads = scope, receive, send, uploads
        self.content_type: bytes = dict(scope["headers"]).get(b"content-type", b"").lower()
        self.allowed_bytes = SMALL_BYTES
        self.caller: str | None = None
        self.size = self.escapes = self.next_mark = 0
        self.deadline: float | None = None

    async def receive(self) -> Any:
        """The next part of the body. After a refusal the application is told that the client has left."""
        if self.size >= self.next_mark:
            self.next_mark = self.size + PROGRESS_BYTES
            self.deadline = asyncio.get_running_loop().time() + STALL_SECONDS
        try:
            async with asyncio.timeout_at(self.deadline):
                message = await self.receive_any()
        except TimeoutError:
            await refusals.stalled(self.scope, self.send)
            return {"type": "http.disconnect"}
        part = message.get("body", b"")
        self.size += len(part)
        if not message.get("more_body"):
            self.next_mark, self.deadline = self.size + 1, None
        if b"urlencoded" in self.content_type:
            self.escapes += part.count(b"%")
        # A chunked body states no length, so it is judged as it arrives.
        return message if await self.admit(self.size) else {"type": "http.disconnect"}

    async def admit(self, size: int) -> bool:
        """Whether a body of this size may be read. If not, the request has been answered."""
        if self.escapes > MAX_ESCAPES:
            return await refused(refusals.too_many_escapes(self.scope, self.send))
        if size <= self.allowed_bytes:
            return True
        limits = routes.limits_of(self.scope)
        has_file = limits.body == FILE_BYTES and self.content_type.startswith(b"multipart/")
        self.allowed_bytes = limits.body + MULTIPART_OVERHEAD_BYTES * has_file
        if size > self.allowed_bytes:
            return await refused(refusals.too_large(self.scope, self.send, limits.body))
        try:
            caller = await POOLS[Work.PAGE].run(partial(identify, self.scope, guests=limits.guests))
        except Busy:
            return await refused(refusals.busy(self.scope, self.send))
        except Error as error:
            return await refused(refusals.failed(self.scope, self.send, error))
        if caller is None:
            return await refused(refusals.unknown_caller(self.scope, self.send))
        if self.uploads.total() >= MAX_UPLOADS or self.uploads[caller] >= MAX_UPLOADS_EACH:
            return await refused(refusals.busy(self.scope, self.send))
        self.caller = caller
        self.uploads[caller] += 1
        self.next_mark = 0  # the wait was ours, so the time to stall starts again
        return True

    def release(self) -> None:
        if self.caller:
            self.uploads -= Counter([self.caller])


async def refused(refusal: Awaitable[None]) -> bool:
    await refusal
    return False


def identify(scope: Message, *, guests: bool) -> str | None:
    """Name the caller by their token in the API and their session elsewhere, or by their address if `guests`."""
    request = request_without_body(scope)
    try:
        if is_api_path(request.path):
            scheme, _, secret = request.headers.get("Authorization", "").strip().partition(" ")
            token = tokens.authenticate(secret.strip()) if scheme.lower() == "bearer" else None
            user_id = token and token.user_id
        else:
            store = import_module(settings.SESSION_ENGINE).SessionStore
            request.session = store(request.COOKIES.get(settings.SESSION_COOKIE_NAME))
            user_id = auth.get_user(request).pk
    finally:
        close_old_connections()
    return f"user {user_id}" if user_id else ratelimit.client_address(request) if guests else None
