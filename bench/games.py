"""Moves per second of server CPU, against boardgame.io in memory and with its file store.

Each server in turn has the same core, and 50 rooms of 6 that play By the Numbers as fast as it answers. The first
rounds warm it up and are not counted. `python -m bench.games --quick` is one short run. The last line is JSON.
"""

import json
import statistics
import sys
from functools import partial

from bench.load import ours, servers, theirs

ROOMS = 50
TARGETS = {"vs_file_store": 2, "vs_memory": 0.7}
SERVERS = {
    "Parlour, SQLite": (ours.serving, ours.tables),
    "boardgame.io, memory": (partial(theirs.serving, files=False), theirs.tables),
    "boardgame.io, files": (partial(theirs.serving, files=True), theirs.tables),
}


async def play(server: servers.Server, seat, warm_up: int, rounds: int) -> servers.Result:
    tables = await seat(server, ROOMS)
    await servers.measure(server, tables, to_round=1 + warm_up)
    result = await servers.measure(server, tables, to_round=1 + warm_up + rounds)
    await servers.in_turns(table.close() for table in tables)
    return result


def main(*, quick: bool = False) -> bool:
    theirs.install()
    runs, warm_up, rounds = (1, 3, 3) if quick else (3, 4, 6)
    rates: dict[str, list[float]] = {name: [] for name in SERVERS}
    for _ in range(runs):
        for name, (serving, seat) in SERVERS.items():
            with serving() as server:
                result = servers.run(play(server, seat, warm_up, rounds))
            rates[name].append(result.per_cpu_second)
            print(f"{name:22}{result}", flush=True)
    own, memory, files = map(statistics.median, rates.values())
    ratios = {"vs_file_store": round(own / files, 2), "vs_memory": round(own / memory, 2)}
    print(json.dumps(ratios | {"moves_per_cpu_second": round(own), "runs": runs}))
    return all(ratios[name] >= target for name, target in TARGETS.items())


if __name__ == "__main__":
    main(quick="--quick" in sys.argv)
