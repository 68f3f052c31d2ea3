"""200 readers beside ten games: pages a second against the best of fewer readers, and a move against a quiet one."""

import asyncio
import statistics

from bench.load import servers, visitors, watching
from bench.load.watching import check

CROWD, FEWER, SECONDS, TURNS = 200, (2, 8, 32), 3, 5
THROUGHPUT_TARGET, MOVE_TARGET = 0.9, 5


async def compare(server: servers.Server) -> bool:
    accounts = await visitors.accounts(server, 10)
    await visitors.read_pages(server, 8, accounts, until=asyncio.sleep(2))
    watcher = await watching.Watcher().start(server)
    print(f"     quiet: {watcher.describe(watcher.quiet)}")
    runs = {count: [] for count in (*FEWER, CROWD)}
    for _ in range(TURNS):
        for count, turns in runs.items():
            reading = visitors.read_pages(server, count, accounts, until=asyncio.sleep(SECONDS))
            turns.append(await watcher.during(reading))
    await watcher.stop()
    rates = {count: statistics.mean(turn.result.per_second for turn in turns) for count, turns in runs.items()}
    for count, turns in runs.items():
        print(f"     {count:3} readers: {rates[count]:4.0f} pages/s; {watcher.describe(turns[-1])}")
    share, slowdown = rates[CROWD] / max(rates.values()), statistics.mean(map(watcher.slowdown, runs[CROWD]))
    statuses = {status for turn in runs[CROWD] for status in (*turn.result.statuses, *turn.health)}
    return all(
        [
            check(statuses == {200}, f"The answers' statuses are {sorted(statuses)}."),
            check(
                share >= THROUGHPUT_TARGET, f"Throughput is {share:.2f} of its best; the target is {THROUGHPUT_TARGET}."
            ),
            check(slowdown <= MOVE_TARGET, f"A move takes {slowdown:.1f} times quiet; the target is {MOVE_TARGET}."),
        ]
    )


def main() -> bool:
    return watching.on_each_database(compare)


if __name__ == "__main__":
    raise SystemExit(not main())
