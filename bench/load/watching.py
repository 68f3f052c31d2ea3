"""Ten ordinary games, the health check and the server's memory, watched while a load runs beside them."""

import asyncio
import statistics
import sys
import time
from collections import Counter
from dataclasses import dataclass, field

from bench.load import ours, servers, visitors
from bench.load.tables import Tally

ROOMS, PAUSE, QUIET_SECONDS = 10, 0.5, 4
DATABASES = {"sqlite": "SQLite", "postgres": "PostgreSQL, two workers"}


@dataclass
class Watched:
    moves: Tally = field(default_factory=Tally)
    health: Counter[int] = field(default_factory=Counter)
    health_seconds: list[float] = field(default_factory=list)
    table_seconds: list[float] = field(default_factory=list)
    growth: float = 0  # in MB, of the process that grew most
    result: object = None


class Watcher:
    async def start(self, server: servers.Server) -> "Watcher":
        """Seat the games, and measure the quiet server."""
        self.server, self.tables = server, await ours.tables(server, ROOMS)
        self.sizes = {process: process.memory_info().rss for process in server.processes()}
        await self.during(asyncio.sleep(1))
        self.sizes = {process: process.memory_info().rss for process in self.sizes}
        self.quiet = await self.during(asyncio.sleep(QUIET_SECONDS))
        return self

    async def during(self, load) -> Watched:
        watched, running = Watched(), asyncio.ensure_future(load)

        async def play(table) -> None:
            await asyncio.sleep(PAUSE * table.dice.random())
            while table.round < ours.OVER:
                began = time.perf_counter()
                await table.send(*table.choose())
                watched.moves.latencies.append(time.perf_counter() - began)
                if (await asyncio.wait([running], timeout=PAUSE))[0]:
                    return

        async def ask() -> None:
            while not running.done():
                began = time.perf_counter()
                watched.health[await visitors.ask(self.server, "GET", "/healthz")] += 1
                watched.health_seconds.append((then := time.perf_counter()) - began)
                polling = {"Cookie": "parlour_device=seat0", "HX-Request": "true"}
                assert await visitors.ask(self.server, "GET", f"/r/{self.tables[0].code}/", polling) == 200
                watched.table_seconds.append(time.perf_counter() - then)
                await asyncio.sleep(0.25)

        async def weigh() -> None:
            while not running.done():
                grown = (process.memory_info().rss - size for process, size in self.sizes.items())
                watched.growth = max(watched.growth, max(grown) / 2**20)
                await asyncio.sleep(0.02)

        watched.result, *_ = await asyncio.gather(running, ask(), weigh(), *map(play, self.tables))
        return watched

    def slowdown(self, watched: Watched) -> float:
        return watched.moves.percentile(0.5) / self.quiet.moves.percentile(0.5)

    def describe(self, watched: Watched) -> str:
        health, table = (1000 * statistics.median(each) for each in (watched.health_seconds, watched.table_seconds))
        return (
            f"a move {watched.moves.percentile(0.5):.1f} ms ({self.slowdown(watched):.1f} times quiet), "
            f"worst {watched.moves.percentile(1):.0f} ms; a table over HTTP {table:.0f} ms; /healthz {health:.0f} ms"
        )

    async def stop(self) -> None:
        await asyncio.gather(*(table.close() for table in self.tables))


def check(met: bool, text: str) -> bool:
    print(f"{'ok  ' if met else 'FAIL'} {text}", flush=True)
    return met


def on_each_database(benchmark) -> bool:
    """Await `benchmark(server)` on each database, or on the one that `python -m bench.NAME postgres` names."""
    passed = True
    for name in [name for name in DATABASES if name in sys.argv] or DATABASES:
        print(DATABASES[name], flush=True)
        with ours.serving(postgres=name == "postgres", cores=servers.CORES) as server:
            passed &= servers.run(benchmark(server))
    return passed
