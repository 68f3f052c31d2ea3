"""What one core and 1 GB hold: 2,000 rooms of 6 in one process, each making a move every 3 s."""

import asyncio

from bench.capacity import PACE, SECONDS
from bench.load import ours, servers
from bench.load.tables import Tally
from config.server.sockets import raise_open_file_limit

ROOMS, WAVE, GIGABYTE = 2_000, 250, 1 << 30
MIN_SHARE_OF_MOVES = 0.95  # of the moves that the rooms would make if none had to wait


async def hold(server: servers.Server) -> bool:
    tally, playing = Tally(), []
    # Each wave plays while the next arrives, or its turns would time out.
    for _ in range(ROOMS // WAVE):
        playing += [asyncio.create_task(table.play(tally, **PACE)) for table in await ours.tables(server, WAVE)]
    await asyncio.sleep(PACE["pause"])
    before, cpu = tally.moves, server.cpu()
    ended, _ = await asyncio.wait(playing, timeout=SECONDS, return_when=asyncio.FIRST_COMPLETED)
    result, memory = servers.Result(Tally(tally.latencies[before:]), SECONDS, server.cpu() - cpu), server.memory()
    assert not ended, f"A room stopped playing: {ended.pop().exception()!r}"
    for task in playing:
        task.cancel()
    print(f"{ROOMS} rooms {result}")
    print(f"The core is {result.cpu / result.seconds:.0%} busy, with {memory >> 20} MB resident.")
    return memory < GIGABYTE and result.tally.moves >= MIN_SHARE_OF_MOVES * ROOMS * SECONDS / PACE["pause"]


def main() -> bool:
    raise_open_file_limit()
    with ours.serving() as server:
        return servers.run(hold(server))
