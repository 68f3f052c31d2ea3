"""Serves HTTP: reads a request on the event loop, runs Django in one of a few threads, and sends its answer.

Django's own ASGI handler starts a thread and opens a connection for every request, and changes threads at each
middleware. Every view here is synchronous, so its WSGI handler does the same work in one step. A slow client holds no
thread, since the request is complete before the view starts and the response before it is sent.
"""

import asyncio
import gc
import tempfile
import time
from typing import IO, Any, NamedTuple

from django.core.wsgi import get_wsgi_application

from accounts.request_limits import SMALL_BYTES, Work
from config.server import refusals, routes
from config.server.thread_pools import POOLS, Busy
from config.server.types import Message, Receive, Send
from config.server.wsgi_environ import environ_of

# Larger bodies are handled one at a time, since decoding a form can take 80 times its size.
LARGE_BODY_BYTES = 256 * 1024
CHUNK_BYTES = 64 * 1024
SEND_STALL_SECONDS = 60
COLLECT_AFTER_BYTES = 8 * 1024 * 1024
COLLECT_AFTER_SECONDS = 0.5


class ClientLeft(Exception):
    """Nobody is there to read the answer."""


class Response(NamedTuple):
    status: int
    headers: list[tuple[bytes, bytes]]
    body: bytes


class Handler:
    """The ASGI application for HTTP."""

    def __init__(self) -> None:
        self.django = get_wsgi_application()
        self.uncollected_bytes = 0

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        try:
            with tempfile.SpooledTemporaryFile(SMALL_BYTES) as body:
                await read_body(receive, body)
                response = await self.respond(scope, body, receive)
        except ClientLeft:
            return None
        except Busy:
            return await refusals.busy(scope, send)
        except OSError as error:
            return await refusals.failed(scope, send, error)
        return await send_response(response, send)

    async def respond(self, scope: Message, body: IO[bytes], receive: Receive) -> Response:
        size = body.tell()
        body.seek(0)
        work = Work.LARGE_BODY if size > LARGE_BODY_BYTES else routes.limits_of(scope).work
        left = asyncio.ensure_future(receive())  # after the body, the only message is that the client has left

        def job() -> Response:
            # People reload a page that is slow to come. A write is still made, such as a save from a closing tab.
            if left.done() and scope["method"] in ("GET", "HEAD"):
                raise ClientLeft
            began = time.monotonic()
            response = self.call_django(environ_of(scope, body, size))
            self.collect_garbage(size, time.monotonic() - began if work is Work.HEAVY else 0)
            return response

        try:
            return await POOLS[work].run(job)
        finally:
            left.cancel()

    def call_django(self, environ: dict[str, Any]) -> Response:
        started: list[Any] = []
        answer = self.django(environ, lambda *arguments: started.extend(arguments))  # type: ignore[arg-type]
        try:
            body = b"".join(answer)
        finally:
            answer.close()
        status, headers = started
        return Response(int(status[:3]), [(n.encode(), v.strip().encode("latin-1")) for n, v in headers], body)

    def collect_garbage(self, body_bytes: int, heavy_seconds: float) -> None:
        """Free what large requests left behind.

        Forms and requests refer to themselves, so only the garbage collector frees the files that they hold. It counts
        objects and not bytes, and left alone would let a gigabyte pile up.
        """
        self.uncollected_bytes += body_bytes
        if self.uncollected_bytes >= COLLECT_AFTER_BYTES or heavy_seconds >= COLLECT_AFTER_SECONDS:
            self.uncollected_bytes = 0
            gc.collect()


async def read_body(receive: Receive, body: IO[bytes]) -> None:
    """Copy the request's body to a file, or raise `ClientLeft`."""
    while (message := await receive())["type"] == "http.request":
        body.write(message.get("body", b""))
        if not message.get("more_body"):
            return
    raise ClientLeft


async def send_response(response: Response, send: Send) -> None:
    await send({"type": "http.response.start", "status": response.status, "headers": response.headers})
    for start in range(0, len(response.body) or 1, CHUNK_BYTES):
        end = start + CHUNK_BYTES
        chunk = {"type": "http.response.body", "body": response.body[start:end], "more_body": end < len(response.body)}
        try:
            async with asyncio.timeout(SEND_STALL_SECONDS):
                await send(chunk)
        except TimeoutError:
            return  # the client has stopped reading, and the server closes its connection
