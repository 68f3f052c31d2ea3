"""Refuses a request whose body is too large. Django would otherwise copy all of it to disk before looking."""

import json
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from django.conf import settings

Message = Mapping[str, Any]
Receive = Callable[[], Awaitable[Any]]
Send = Callable[[Any], Awaitable[None]]
Application = Callable[[Any, Receive, Send], Awaitable[None]]

# A file of exactly the limit still has to fit inside its form.
MULTIPART_OVERHEAD_BYTES = 64 * 1024


def limit_bodies(app: Application) -> Application:
    async def limited(scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await app(scope, receive, send)
        headers = dict(scope["headers"])
        room = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        if headers.get(b"content-type", b"").startswith(b"multipart/"):
            room += MULTIPART_OVERHEAD_BYTES
        if int(headers.get(b"content-length", 0)) > room:
            return await send_too_large(scope, send)

        async def counted() -> Any:
            nonlocal room
            message = await receive()
            room -= len(message.get("body", b""))
            if room >= 0:
                return message
            # A chunked body gave no length. Django reads it all before it answers, so the answer is still ours to give.
            await send_too_large(scope, send)
            return {"type": "http.disconnect"}

        return await app(scope, counted, send)

    return limited


async def send_too_large(scope: Message, send: Send) -> None:
    text = f"The request is larger than {settings.DATA_UPLOAD_MAX_MEMORY_SIZE >> 20} MB, so nothing was saved."
    kind, body = b"text/plain; charset=utf-8", text.encode()
    if scope["path"].startswith("/api/"):
        kind, body = b"application/json", json.dumps({"code": "too_large", "detail": text, "errors": []}).encode()
    headers = [(b"content-type", kind), (b"content-length", b"%d" % len(body))]
    await send({"type": "http.response.start", "status": 413, "headers": headers})
    await send({"type": "http.response.body", "body": body})
