"""ASGI middleware that refuses an oversized body. Django would copy all of it to disk before checking its size."""

import json
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from django.conf import settings

from decks.api.error_body import error_body, is_api_path

Message = Mapping[str, Any]
Receive = Callable[[], Awaitable[Any]]
Send = Callable[[Any], Awaitable[None]]
Application = Callable[[Any, Receive, Send], Awaitable[None]]

# Lets a file of exactly the limit fit in a multipart form, with its boundaries and other fields.
MULTIPART_OVERHEAD_BYTES = 64 * 1024


def limit_bodies(app: Application) -> Application:
    async def limited(scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await app(scope, receive, send)
        headers = dict(scope["headers"])
        bytes_left = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        if headers.get(b"content-type", b"").startswith(b"multipart/"):
            bytes_left += MULTIPART_OVERHEAD_BYTES
        if int(headers.get(b"content-length", 0)) > bytes_left:
            return await send_too_large(scope, send)

        async def receive_within_limit() -> Any:
            nonlocal bytes_left
            message = await receive()
            bytes_left -= len(message.get("body", b""))
            if bytes_left >= 0:
                return message
            # A chunked body states no length. Django reads all of it before responding, so no response has begun.
            await send_too_large(scope, send)
            return {"type": "http.disconnect"}

        return await app(scope, receive_within_limit, send)

    return limited


async def send_too_large(scope: Message, send: Send) -> None:
    text = f"The request is larger than {settings.DATA_UPLOAD_MAX_MEMORY_SIZE >> 20} MB, so nothing was saved."
    content_type, body = b"text/plain; charset=utf-8", text.encode()
    if is_api_path(scope["path"]):
        content_type, body = b"application/json", json.dumps(error_body(413, text)).encode()
    headers = [(b"content-type", content_type), (b"content-length", b"%d" % len(body))]
    await send({"type": "http.response.start", "status": 413, "headers": headers})
    await send({"type": "http.response.body", "body": body})
