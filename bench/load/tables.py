"""Six players who make one move at a time, and time it until the last screen that it changes has it."""

import asyncio
import random
import time
from dataclasses import dataclass, field

from websockets.asyncio.client import connect

SEATS = 6


@dataclass
class Tally:
    """The latency of each move, in seconds."""

    latencies: list[float] = field(default_factory=list)

    @property
    def moves(self) -> int:
        return len(self.latencies)

    def percentile(self, share: float) -> float:
        """In milliseconds."""
        return 1000 * sorted(self.latencies)[min(self.moves - 1, int(share * self.moves))]


class Table:
    """One room's clients. A subclass for each server defines `read` and `choose`.

    `read(seat, message)` returns whether that seat has now seen the move. `choose()` returns a seat, its next
    message, and the seats whose screens that will change.
    """

    def __init__(self, seed: int) -> None:
        self.dice = random.Random(seed)
        self.sockets: list = []
        self.readers: list[asyncio.Task] = []
        self.awaited: set[int] = set()
        self.delivered = asyncio.Event()
        self.failure: Exception | None = None
        self.round = 0
        self.received = 0  # characters

    async def open(self, url: str, **options) -> None:
        socket = await connect(url, compression=None, ping_interval=None, open_timeout=120, proxy=None, **options)
        self.sockets.append(socket)
        self.readers.append(asyncio.create_task(self.listen(len(self.sockets) - 1, socket)))

    async def listen(self, seat: int, socket) -> None:
        try:
            async for message in socket:
                self.received += len(message)
                if await self.read(seat, message):
                    self.awaited.discard(seat)
                    if not self.awaited:
                        self.delivered.set()
        except Exception as error:  # noqa: BLE001 - whoever is waiting for this socket raises it
            self.failure = error
            self.delivered.set()

    async def send(self, seat: int, message: str, screens: set[int]) -> None:
        self.awaited = screens
        self.delivered.clear()
        await self.sockets[seat].send(message)
        async with asyncio.timeout(60):
            await self.delivered.wait()
        if self.failure:
            raise self.failure

    async def play(self, tally: Tally, *, to_round: int, pause: float = 0, until: float = float("inf")) -> None:
        await asyncio.sleep(pause * self.dice.random())
        while self.round < to_round and (began := time.perf_counter()) < until:
            await self.send(*self.choose())
            tally.latencies.append(took := time.perf_counter() - began)
            if pause:
                await asyncio.sleep(max(0, min(pause - took, until - began)))

    async def close(self) -> None:
        await asyncio.gather(*(socket.close() for socket in self.sockets))
        await asyncio.gather(*self.readers, return_exceptions=True)
