"""A crowd in one room: its cost against the release's, and what it does to its own sockets and to other rooms.

`python -m bench.crowd sqlite` or `postgres` runs one database. PostgreSQL has two workers and Redis.
"""

import asyncio
import sys
from collections.abc import Awaitable
from typing import NamedTuple

from bench.load import ours, servers
from bench.load.crowds import Crowd, Person
from bench.load.tables import Tally

COMPARED, LARGEST = 150, 200
ROOMS, PAUSE, QUIET_SECONDS = 10, 0.5, 5
CPU_TARGET, BYTES_TARGET, MEDIAN_TARGET = 5, 5, 5
LAST_UPDATE_SECONDS = 1


class Cost(NamedTuple):
    cpu: float
    received: int
    refused: int


async def measure(name: str, crowd: Crowd, load: Awaitable[Tally]) -> Cost:
    cpu, received = crowd.server.cpu(), crowd.received
    waits = await load
    await asyncio.sleep(LAST_UPDATE_SECONDS)
    cost = Cost(crowd.server.cpu() - cpu, crowd.received - received, crowd.refused)
    print(
        f"  {name:22}{cost.cpu:6.2f} s CPU {cost.received / 1e6:7.1f} MB {crowd.dropped:4} dropped "
        f"{cost.refused:4} refused   waited: median {waits.percentile(0.5):.0f} ms, worst {waits.percentile(1):.0f} ms",
        flush=True,
    )
    return cost


async def connect_and_react(name: str, server: servers.Server) -> Cost:
    """Return the cost of the sockets alone. The guests join beforehand, since that is mostly the cost of pages."""
    async with Crowd(server, COMPARED) as crowd:
        await servers.gather_limited((guest.join() for guest in crowd.guests), at_once=2)
        await crowd.host.connect()
        connecting = await measure(f"{name}, connecting", crowd, crowd.one_by_one(Person.connect))
        reacting = await measure(f"{name}, reacting", crowd, crowd.react())
    return Cost(connecting.cpu + reacting.cpu, connecting.received + reacting.received, crowd.refused)


async def beside_other_rooms(server: servers.Server) -> bool:
    tables = await ours.tables(server, ROOMS)
    quiet = (await servers.measure(server, tables, to_round=ours.OVER, pause=PAUSE, seconds=QUIET_SECONDS)).tally
    ratios = []

    async def beside_games(name: str, load: Awaitable[Tally]) -> Tally:
        loading, busy = asyncio.ensure_future(load), Tally()
        while not loading.done():
            busy.latencies += (
                await servers.measure(server, tables, to_round=ours.OVER, pause=PAUSE, seconds=PAUSE)
            ).tally.latencies
        ratios.append((name, busy.percentile(0.5) / quiet.percentile(0.5)))
        return await loading

    async with Crowd(server, LARGEST) as crowd:
        await crowd.host.connect()
        await measure("joining", crowd, beside_games("joining", crowd.one_by_one(Person.arrive)))
        await measure("reacting", crowd, beside_games("reacting", crowd.react()))
    await servers.gather_limited(table.close() for table in tables)
    found = " and ".join(f"{ratio:.1f} times that while they are {name}" for name, ratio in ratios)
    print(
        f"  Other rooms' median is {quiet.percentile(0.5):.1f} ms when quiet, {found}; the target is {MEDIAN_TARGET}."
    )
    return not crowd.dropped and not crowd.refused and all(ratio <= MEDIAN_TARGET for _, ratio in ratios)


def run(database: str) -> bool:
    where = {"postgres": True, "cores": servers.CORES} if database == "postgres" else {}
    print(f"{COMPARED} people, on {database}", flush=True)
    with ours.serving(commit=servers.RELEASE, **where) as server:
        release = servers.run(connect_and_react("release", server))
    with ours.serving(**where) as server:
        now = servers.run(connect_and_react("now", server))
        cpu, received = release.cpu / now.cpu, release.received / now.received
        print(f"  The release takes {cpu:.1f} times the CPU; the target is {CPU_TARGET}.")
        print(f"  It sends {received:.1f} times the bytes; the target is {BYTES_TARGET}.")
        print(f"{LARGEST} people, beside {ROOMS} games", flush=True)
        undisturbed = servers.run(beside_other_rooms(server))
    return cpu >= CPU_TARGET and received >= BYTES_TARGET and not now.refused and undisturbed


def main(databases: tuple[str, ...] = ("sqlite", "postgres")) -> bool:
    met = [run(database) for database in databases]
    return all(met)


if __name__ == "__main__":
    raise SystemExit(not (main(tuple(sys.argv[1:])) if sys.argv[1:] else main()))
