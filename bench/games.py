"""Moves per second of server CPU, against boardgame.io in memory and with its file store.

Each server has 50 rooms of 6 that play By the Numbers as fast as it answers. They take turns on one core, a round at a
time, so that a machine whose speed drifts treats them alike. The first rounds warm them up and are not counted.
`python -m bench.games --quick` is one short run. The last line is JSON.
"""

import asyncio
import json
import statistics
import sys
from contextlib import ExitStack
from functools import partial

from bench.load import ours, servers, theirs

ROOMS = 50
TARGETS = {"vs_file_store": 2.5, "vs_memory": 0.9}
SERVERS = {
    "Parlour, SQLite": (ours.serving, ours.tables),
    "boardgame.io, memory": (partial(theirs.serving, files=False), theirs.tables),
    "boardgame.io, files": (partial(theirs.serving, files=True), theirs.tables),
}


async def play(running: list[servers.Server], warm_up: int, rounds: int) -> list[servers.Result]:
    seating = (seat(server, ROOMS) for server, (_, seat) in zip(running, SERVERS.values(), strict=True))
    rooms = await asyncio.gather(*seating)

    async def play_round(number: int) -> list[servers.Result]:
        pairs = zip(running, rooms, strict=True)
        return [await servers.measure(server, tables, to_round=number + 1) for server, tables in pairs]

    for number in range(1, warm_up + 1):
        await play_round(number)
    began = [server.cpu() for server in running]
    played = [await play_round(warm_up + number) for number in range(1, rounds + 1)]
    # What a server does between its turns counts too.
    results = [
        servers.Result.of(turns, cpu=server.cpu() - cpu)
        for server, cpu, *turns in zip(running, began, *played, strict=True)
    ]
    await servers.gather_limited(table.close() for tables in rooms for table in tables)
    return results


def run(warm_up: int, rounds: int) -> tuple[float, float, float]:
    """Return Parlour's speed over the file store's and over memory's, and its own moves per CPU second."""
    with ExitStack() as stack:
        running = [stack.enter_context(serving()) for serving, _ in SERVERS.values()]
        results = servers.run(play(running, warm_up, rounds))
    for name, result in zip(SERVERS, results, strict=True):
        print(f"{name:22}{result}", flush=True)
    own, memory, files = (result.per_cpu_second for result in results)
    return own / files, own / memory, own


def main(*, quick: bool = False) -> bool:
    theirs.install()
    runs = [run(2, 3)] if quick else [run(4, 6) for _ in range(3)]
    files, memory, own = map(statistics.median, zip(*runs, strict=True))
    ratios = {"vs_file_store": round(files, 2), "vs_memory": round(memory, 2)}
    print(json.dumps(ratios | {"moves_per_cpu_second": round(own), "runs": len(runs)}))
    return all(ratios[name] >= target for name, target in TARGETS.items())


if __name__ == "__main__":
    main(quick="--quick" in sys.argv)
