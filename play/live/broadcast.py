"""Tells other processes what has been saved. A hint that is lost costs time, and never a move."""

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
# It would log a traceback each second for as long as Redis is away. We say so once.
logging.getLogger("channels_redis.pubsub").setLevel(logging.CRITICAL)


class Broadcaster:
    """Nothing here is awaited by a move: a Redis that hangs holds up only this."""

    def __init__(self) -> None:
        self.outbox: deque[tuple[str, dict[str, Any]]] = deque(maxlen=2_000)
        self.wanted = {ALL_ROOMS_GROUP}
        self.work: asyncio.Event | None = None

    def publish(self, group: str, **hint: Any) -> None:
        if self.work:
            self.outbox.append((group, {"type": "hint", "from": PROCESS_ID, "group": group, **hint}))
            self.work.set()

    def subscribe(self, group: str, *, on: bool = True) -> None:
        (self.wanted.add if on else self.wanted.discard)(group)
        if self.work:
            self.work.set()

    async def run(self, on_message: MessageHandler) -> None:
        if (layer := get_channel_layer()) is None:
            return
        self.work, failing = asyncio.Event(), False
        channel, following, listening = "", set[str](), None
        try:
            while True:
                self.work.clear()
                try:
                    channel = channel or await asyncio.wait_for(layer.new_channel(), REDIS_TIMEOUT_SECONDS)
                    listening = listening or asyncio.create_task(listen(layer, channel, on_message))
                    await self.exchange(layer, channel, following, on_message)
                except Exception as error:  # noqa: BLE001 - whatever is wrong with Redis, games go on without it
                    if not failing:
                        log.warning("Redis is away, so other processes’ moves arrive late: %s", type(error).__name__)
                    failing = True
                    self.outbox.clear()
                    await asyncio.sleep(1)
                else:
                    failing = False
                    await self.work.wait()
        finally:
            self.work = None
            if listening:
                listening.cancel()

    async def exchange(self, layer: Any, channel: str, following: set[str], on_message: MessageHandler) -> None:
        for group in self.wanted ^ following:
            change = layer.group_discard if group in following else layer.group_add
            await asyncio.wait_for(change(group, channel), REDIS_TIMEOUT_SECONDS)
            following ^= {group}
            on_message({"group": group})  # of whatever was saved between loading a room and following it
        while self.outbox:
            async with asyncio.timeout(REDIS_TIMEOUT_SECONDS):
                await layer.group_send(*self.outbox.popleft())


async def listen(layer: Any, channel: str, on_message: MessageHandler) -> None:
    while True:
        hint = await layer.receive(channel)
        try:
            if hint["from"] != PROCESS_ID:
                on_message(hint)
        except (KeyError, TypeError):
            continue  # from another release, during a rolling restart


broadcaster = Broadcaster()
