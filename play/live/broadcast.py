"""Pub/sub between processes, through Redis. A lost message only delays a move, since the log is polled too."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable
from typing import Any

from channels.layers import get_channel_layer

from play.live.heartbeat import PROCESS_ID

MessageHandler = Callable[[dict[str, Any]], None]
ALL_ROOMS_GROUP = "rooms"
REDIS_TIMEOUT_SECONDS = 2

log = logging.getLogger(__name__)
# channels_redis would log a traceback every second while Redis is down. Broadcaster.run logs one warning.
logging.getLogger("channels_redis.pubsub").setLevel(logging.CRITICAL)


class Broadcaster:
    """Queues messages and subscriptions for a background task, so that no move waits for Redis."""

    def __init__(self) -> None:
        self.outbox: deque[tuple[str, dict[str, Any]]] = deque(maxlen=2_000)
        self.groups = {ALL_ROOMS_GROUP}
        self.has_work: asyncio.Event | None = None

    def publish(self, group: str, **message: Any) -> None:
        if self.has_work:
            self.outbox.append((group, {"type": "hint", "from": PROCESS_ID, "group": group, **message}))
            self.has_work.set()

    def subscribe(self, group: str, *, on: bool = True) -> None:
        (self.groups.add if on else self.groups.discard)(group)
        if self.has_work:
            self.has_work.set()

    async def run(self, on_message: MessageHandler) -> None:
        """Send and receive messages until cancelled, retrying while Redis is down. Without Redis, do nothing."""
        if (layer := get_channel_layer()) is None:
            return
        self.has_work, failing = asyncio.Event(), False
        channel, subscribed, listener = "", set[str](), None
        try:
            while True:
                self.has_work.clear()
                try:
                    channel = channel or await asyncio.wait_for(layer.new_channel(), REDIS_TIMEOUT_SECONDS)
                    listener = listener or asyncio.create_task(listen(layer, channel, on_message))
                    await self.sync_and_send(layer, channel, subscribed, on_message)
                except Exception as error:  # noqa: BLE001 - whatever is wrong with Redis, games go on without it
                    if not failing:
                        log.warning("Redis is away, so other processes’ moves arrive late: %s", type(error).__name__)
                    failing = True
                    self.outbox.clear()
                    await asyncio.sleep(1)
                else:
                    failing = False
                    await self.has_work.wait()
        finally:
            self.has_work = None
            if listener:
                listener.cancel()

    async def sync_and_send(self, layer: Any, channel: str, subscribed: set[str], on_message: MessageHandler) -> None:
        """Bring Redis's subscriptions into line with `groups`, then send the queued messages."""
        for group in self.groups ^ subscribed:
            change = layer.group_discard if group in subscribed else layer.group_add
            await asyncio.wait_for(change(group, channel), REDIS_TIMEOUT_SECONDS)
            subscribed ^= {group}
            on_message({"group": group})  # catch up on moves saved between loading the room and subscribing
        while self.outbox:
            async with asyncio.timeout(REDIS_TIMEOUT_SECONDS):
                await layer.group_send(*self.outbox.popleft())


async def listen(layer: Any, channel: str, on_message: MessageHandler) -> None:
    while True:
        message = await layer.receive(channel)
        try:
            if message["from"] != PROCESS_ID:
                on_message(message)
        except (KeyError, TypeError):
            continue  # sent by another release, during a rolling restart


broadcaster = Broadcaster()
