"""Other rooms' time to the last screen while someone imports 10,000 cards and prints them, against a quiet server's.

The server may use every core here, as it would anywhere, since it reads files and typesets PDFs in other processes.
"""

import asyncio
import time

import httpx

from bench.load import ours, servers
from bench.load.tables import Tally

ROOMS, PAUSE, QUIET_SECONDS = 100, 0.5, 15
TARGET = 5


async def import_and_print(server: servers.Server, token: str) -> None:
    rows = (f"How many of kind {n} have you?,How many did you have in year {n}?" for n in range(10_000))
    upload = {"file": ("large.csv", "\n".join(("standard,extended", *rows)).encode())}
    api = {"base_url": f"http://127.0.0.1:{server.port}/api/v1/", "headers": {"Authorization": f"Bearer {token}"}}
    async with httpx.AsyncClient(timeout=600, trust_env=False, **api) as client:
        made = (await client.post("decks/", files=upload, data={"kind": "number"})).raise_for_status()
        (await client.post(f"decks/{made.json()['id']}/versions/", json={})).raise_for_status()
        (await client.get(f"decks/{made.json()['id']}/export.pdf")).raise_for_status()


async def compare(server: servers.Server) -> bool:
    token = (await ours.python(server, "-m", "config", "adduser", "printer", "--token")).split()[-1]
    tables = await ours.tables(server, ROOMS)
    await servers.measure(server, tables, to_round=ours.OVER, pause=PAUSE, seconds=3)
    quiet = (await servers.measure(server, tables, to_round=ours.OVER, pause=PAUSE, seconds=QUIET_SECONDS)).tally
    busy, began = Tally(), time.perf_counter()
    playing = asyncio.gather(*(table.play(busy, to_round=ours.OVER, pause=PAUSE) for table in tables))
    await import_and_print(server, token)
    if playing.done():
        playing.result()  # raises if a move was refused or never answered, which the timings would not show
    playing.cancel()
    await asyncio.gather(playing, *(table.close() for table in tables), return_exceptions=True)
    for name, tally in (("quiet", quiet), (f"busy for {time.perf_counter() - began:.0f} s", busy)):
        figures = (
            f"{label} {tally.percentile(share):.1f} ms"
            for label, share in (("median", 0.5), ("p99", 0.99), ("worst", 1))
        )
        print(f"{name:15}{tally.moves:6} moves: {', '.join(figures)}")
    ratio = busy.percentile(0.99) / quiet.percentile(0.99)
    print(f"The busy p99 is {ratio:.1f} times the quiet one; the target is {TARGET}.")
    return ratio <= TARGET


def main() -> bool:
    with ours.serving(cores=servers.CORES) as server:
        return servers.run(compare(server))
