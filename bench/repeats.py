"""Grouping 10,000 cards by meaning: the memory, the games' time to the last screen meanwhile, and one edit's work."""

import asyncio
import contextlib
import itertools
import shutil
import sqlite3
import sys
import time

import httpx
import psutil

from bench import meanings
from bench.load import ours, servers
from bench.load.tables import Tally

CARDS, ROOMS, PAUSE, QUIET_SECONDS = 10_000, 30, 1, 10
MAX_SLOWDOWN, MAX_BYTES = 2, 10**9
SETTINGS = (
    "At work;At school;On holiday;As a child;As a teenager;At a party;With your family;On a first date;In an emergency;"
    "When nobody is looking;On a long drive;At a wedding;In a new city;At the seaside;In hospital;Under pressure;"
    "With old friends;On a night train;In a tent;On your birthday;During a power cut;In retirement;On a farm;At sea;"
    "In a queue;On the moon;Honestly;Be brief;No lying;Think hard"
)


def cards() -> list[dict]:
    """The labelled questions in various settings, so that most cards have several close neighbours."""
    pairs = [*meanings.labelled("held_out"), *meanings.labelled("tuning")]
    questions = dict.fromkeys(text for one, other, _same in pairs for text in (one, other))
    texts = (f"{setting}: {question}" for setting, question in itertools.product(SETTINGS.split(";"), questions))
    return [{"id": f"c{at}", "standard": {"text": text}} for at, text in enumerate(itertools.islice(texts, CARDS))]


def memory(server: servers.Server) -> int:
    total = 0
    for process in (server.process, *server.process.children(recursive=True)):
        with contextlib.suppress(psutil.Error):
            total += process.memory_info().rss
    return total


def vectors_made(server: servers.Server) -> int:
    with contextlib.closing(sqlite3.connect(server.folder / "parlour.sqlite3")) as database:
        return database.execute("SELECT max(id) FROM decks_embedding").fetchone()[0]


async def groups(client: httpx.AsyncClient, deck: str) -> list[list[str]]:
    while (found := (await client.get(f"{deck}draft/duplicates/")).raise_for_status().json())["state"] != "ready":
        await asyncio.sleep(5)
    assert found["by"] == "meaning"
    return found["groups"]


async def compare(server: servers.Server, client: httpx.AsyncClient) -> bool:
    tables = await ours.tables(server, ROOMS)
    quiet = (await servers.measure(server, tables, to_round=ours.OVER, pause=PAUSE, seconds=QUIET_SECONDS)).tally
    pack = {"title": "Large", "kind": "personal", "cards": cards()}
    deck = f"decks/{(await client.post('decks/', json=pack)).raise_for_status().json()['id']}/"
    busy, began, peak = Tally(), time.perf_counter(), 0
    playing = asyncio.gather(*(table.play(busy, to_round=ours.OVER, pause=PAUSE) for table in tables))
    grouping = asyncio.create_task(groups(client, deck))
    while not grouping.done():
        peak = max(peak, memory(server))
        await asyncio.sleep(0.2)
    print(
        f"{len(pack['cards']):,} cards made {len(grouping.result()):,} groups in {time.perf_counter() - began:.0f} s."
    )
    if playing.done():
        playing.result()  # raises if a move was refused or never answered
    playing.cancel()
    await asyncio.gather(playing, *(table.close() for table in tables), return_exceptions=True)
    print(f"All of the server's processes took at most {peak / 1e6:.0f} MB; the target is {MAX_BYTES / 1e6:.0f}.")
    before, during = quiet.percentile(0.5), busy.percentile(0.5)
    print(f"The games' median was {during:.1f} ms, {during / before:.1f} times quiet; the target is {MAX_SLOWDOWN}.")

    made = vectors_made(server)
    pack["cards"][0]["standard"]["text"] = "Which knot can you tie blindfold?"
    (await client.put(f"{deck}draft/", json=pack)).raise_for_status()
    await groups(client, deck)
    print(f"Wordings embedded after one edit: {(embedded := vectors_made(server) - made)}; the target is 1.")
    return peak <= MAX_BYTES and during <= MAX_SLOWDOWN * before and embedded == 1


async def run(server: servers.Server) -> bool:
    token = (await ours.python(server, "-m", "config", "adduser", "tidier", "--token")).split()[-1]
    api = {"base_url": f"http://127.0.0.1:{server.port}/api/v1/", "headers": {"Authorization": f"Bearer {token}"}}
    async with httpx.AsyncClient(timeout=600, trust_env=False, **api) as client:
        await asyncio.sleep(6)  # past the first sweep, which would embed the starter decks during the quiet games
        shutil.copytree(meanings.MODEL, server.folder / "models" / meanings.MODEL.name)
        return await compare(server, client)


def main() -> bool:
    if not meanings.MODEL.exists():
        sys.exit(meanings.NO_MODEL)
    with ours.serving(cores=servers.CORES) as server:
        return servers.run(run(server))
