"""The ASGI wrapper that adds the body limit, metrics and a worker for jobs, under any ASGI server."""

import asyncio
import multiprocessing
import os
import signal
import threading
from contextlib import ExitStack

from django.conf import settings

from config.server import metrics, thread_pools, worker_process
from config.server.body_limit import limit_bodies
from config.server.types import Application, Message, Receive, Send
from jobs import waiting

PROBE_PATHS = ("/healthz", "/metrics")


def wrap(app: Application) -> Application:
    handle = limit_bodies(app)
    if settings.PARLOUR_METRICS_TOKEN:
        handle = metrics.count_requests(handle)

    async def attend(scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await handle_lifespan(app, scope, receive, send)
        if scope["path"] in PROBE_PATHS:
            # A load balancer asks each machine by its own address, which Django would refuse as an unknown host.
            headers = [header for header in scope["headers"] if header[0] != b"host"]
            scope = {**scope, "headers": [*headers, (b"host", b"localhost")]}
        return await handle(scope, receive, send)

    return attend


async def handle_lifespan(app: Application, scope: Message, receive: Receive, send: Send) -> None:
    worker = ExitStack()

    async def report(message: Message) -> None:
        if message["type"] == "lifespan.shutdown.complete":
            await asyncio.to_thread(worker.close)
            await thread_pools.close_connections()
        await send(message)

    exit_with_supervisor()
    with worker:
        if not waiting.has_worker():  # under another ASGI server than `parlour serve`
            worker.enter_context(worker_process.supervised())
            waiting.OwnWorker.started = True
        await app(scope, receive, report)


def exit_with_supervisor() -> None:
    """Stop this worker when its supervisor dies, or it would keep the port from the next `parlour serve`."""
    if supervisor := multiprocessing.parent_process():

        def watch() -> None:
            supervisor.join()
            os.kill(os.getpid(), signal.SIGTERM)

        threading.Thread(target=watch, name="supervisor", daemon=True).start()
