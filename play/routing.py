"""The ASGI routes besides HTTP: the room's WebSocket, and the lifespan events that start and stop the hub."""

import gc
from typing import Any

from channels.routing import URLRouter
from django.urls import re_path

from play.live.hub import hub
from play.sockets.consumers import TableConsumer


async def reject_socket(scope: Any, receive: Any, send: Any) -> None:
    await receive()
    await send({"type": "websocket.close"})


async def lifespan(scope: Any, receive: Any, send: Any) -> None:
    await receive()
    await hub.start()
    # A full garbage collection pauses every game, so keep the imported modules out of it.
    gc.freeze()
    # At the default of 700, every room's state soon counts as old, and that brings on full collections for nothing.
    gc.set_threshold(10_000)
    await send({"type": "lifespan.startup.complete"})
    await receive()
    await hub.stop()
    await send({"type": "lifespan.shutdown.complete"})


routes: list[Any] = [
    re_path(r"^r/(?P<code>[A-Za-z]{5})/socket/?$", TableConsumer.as_asgi()),  # type: ignore[arg-type]
    re_path("", reject_socket),  # type: ignore[arg-type]
]
sockets = URLRouter(routes)
