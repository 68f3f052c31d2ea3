"""1,000 rooms of 6 at a human pace in one process: CPU against 100 rooms, and memory against boardgame.io's.

Memory is the growth of the resident set from a warmed-up server, over the connections added.
"""

from functools import partial

from bench.load import ours, servers, theirs
from bench.load.tables import SEATS
from config.server.sockets import raise_open_file_limit

FEW, MANY = 100, 1_000
PACE = {"pause": 3, "to_round": ours.OVER}
SECONDS = 30
CPU_TARGET, MEMORY_TARGET = 1.5, 2


async def fill(server: servers.Server, seat, *, compare_cpu: bool) -> tuple[float, float]:
    """Return the CPU a move at MANY rooms over that at FEW (0 unless `compare_cpu`), and the bytes a connection."""
    warming = await seat(server, 10)
    await servers.measure(server, warming, to_round=3)
    await servers.gather_limited(table.close() for table in warming)
    empty = server.memory()
    few = None
    # Not for boardgame.io, which never frees a match, so these rooms would count against its memory.
    if compare_cpu:
        tables = await seat(server, FEW)
        few = await servers.measure(server, tables, seconds=SECONDS, **PACE)
        await servers.gather_limited(table.close() for table in tables)
    tables = await seat(server, MANY)
    many = await servers.measure(server, tables, seconds=SECONDS, **PACE)
    full = server.memory()
    each = (full - empty) / (MANY * SEATS)
    if few:
        print(f"  {FEW:5} rooms {few}")
    print(f"  {MANY:5} rooms {many}\n  {each / 1024:.0f} KB a connection; {empty >> 20} MB empty, {full >> 20} MB full")
    await servers.gather_limited(table.close() for table in tables)
    return many.cpu_per_move / few.cpu_per_move if few else 0, each


def main() -> bool:
    theirs.install()
    raise_open_file_limit()
    found = []
    for name, serving, seat in (
        ("Parlour, SQLite", ours.serving, ours.tables),
        ("boardgame.io, memory", partial(theirs.serving, files=False), theirs.tables),
    ):
        print(name, flush=True)
        with serving() as server:
            found.append(servers.run(fill(server, seat, compare_cpu=not found)))
    (cpu, own), (_, peer) = found
    print(f"CPU a move at {MANY} rooms is {cpu:.2f} times that at {FEW}; the target is {CPU_TARGET}.")
    print(f"Memory a connection is {own / peer:.2f} times the peer's; the target is {MEMORY_TARGET}.")
    return cpu <= CPU_TARGET and own / peer <= MEMORY_TARGET
