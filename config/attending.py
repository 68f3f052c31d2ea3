"""What every server process does around the application, whichever ASGI server runs it."""

import asyncio
import multiprocessing
import os
import signal
import threading

from django.conf import settings

from accounts import mail
from config import metrics, sweeper
from config.bodies import Application, Message, Receive, Send, limit_bodies

PROBES = ("/healthz", "/metrics")


def attended(app: Application) -> Application:
    handle = limit_bodies(app)
    if settings.PARLOUR_METRICS_TOKEN:
        handle = metrics.counted(handle)

    async def attend(scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await live(app, scope, receive, send)
        if scope["path"] in PROBES:
            # A load balancer asks each machine by its own address, which Django would refuse as an unknown host.
            headers = [header for header in scope["headers"] if header[0] != b"host"]
            scope = {**scope, "headers": [*headers, (b"host", b"localhost")]}
        return await handle(scope, receive, send)

    return attend


async def live(app: Application, scope: Message, receive: Receive, send: Send) -> None:
    async def report(message: Message) -> None:
        if message["type"] == "lifespan.shutdown.complete":
            await asyncio.to_thread(mail.sender.shutdown)
        await send(message)

    end_with_supervisor()
    sweeping = asyncio.create_task(sweeper.run())
    try:
        await app(scope, receive, report)
    finally:
        sweeping.cancel()


def end_with_supervisor() -> None:
    """A worker that outlived a killed `parlour serve` would keep the port from the next one."""
    if supervisor := multiprocessing.parent_process():

        def watch() -> None:
            supervisor.join()
            os.kill(os.getpid(), signal.SIGTERM)

        threading.Thread(target=watch, name="supervisor", daemon=True).start()
