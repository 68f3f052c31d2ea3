"""The server's CPU time for one request to each much-read page, against the release and against a bare Django view.

The three servers take turns within one run, on SQLite and then as two workers on PostgreSQL. Each page is asked for by
a visitor, by somebody signed in, and by that person at an address that no cached page has.
"""

import asyncio
import contextlib
import ctypes
import itertools
import json
import sys
import time
from collections import defaultdict
from collections.abc import Iterator

import httpx
import psutil

from bench.load import ours, servers

TARGET, BARE_GOAL = 3, 3
TURNS, REQUESTS = 2, {"release": 3, "now": 12, "bare": 12}
READERS = ("visitor", "signed in", "first visit")
PAGES = {
    "home": "/",
    "library": "/decks/",
    "search": "/decks/?q=you",
    "a deck": "/decks/{deck}/",
    "draw": "/decks/{deck}/draw/",
    "API draw": "/api/v1/decks/{deck}/draw/",
    "export": "/api/v1/decks/{deck}/export.json",
    "export, 304": "/api/v1/decks/{deck}/export.json",
    "join": "/r/{room}/",
}
visits = itertools.count()


def cpu(server: servers.Server) -> float:
    """In milliseconds. Linux's count for each process is rounded to 10, which is more than a turn may take."""
    return sum(clock_of(process) for process in server.processes()) * 1000


def clock_of(process: psutil.Process) -> float:
    if sys.platform != "linux":
        return sum(process.cpu_times()[:2])

    clock = ctypes.c_int()
    assert ctypes.CDLL(None).clock_getcpuclockid(process.pid, ctypes.byref(clock)) == 0
    return time.clock_gettime(clock.value)


class Site:
    """A server, and a kept connection to it."""

    def __init__(self, server: servers.Server, client: httpx.Client, seeded: dict[str, str]) -> None:
        self.server, self.client, self.seeded = server, client, seeded

    def get(self, page: str, reader: str, etag: str = "") -> httpx.Response:
        url, headers = httpx.URL(PAGES.get(page, "/").format(**self.seeded)), {"If-None-Match": etag} if etag else {}
        if reader != "visitor" and url.path.startswith("/api/"):
            headers["Authorization"] = f"Bearer {self.seeded['token']}"
        elif reader != "visitor":
            headers["Cookie"] = f"sessionid={self.seeded['session']}"
        if reader == "first visit":
            url = url.copy_add_param("visit", next(visits))
        self.client.cookies.clear()
        response = self.client.get(url, headers=headers)
        assert response.status_code == (304 if etag else 200), (page, reader, response.status_code)
        return response

    def cost(self, page: str, reader: str, requests: int) -> float:
        first = self.get(page, reader)  # fills the caches
        etag = first.headers["ETag"] if page.endswith("304") else ""
        before = cpu(self.server)
        for _ in range(requests):
            self.get(page, reader, etag)
        return (cpu(self.server) - before) / requests


async def seed(server: servers.Server) -> dict[str, str]:
    script = (servers.CHECKOUT / "bench/load/seed_library.py").read_text()
    seeded = json.loads(await ours.python(server, "-W", "ignore", "-c", script))
    return seeded | {"room": (await ours.python(server, "-m", "bench.load.seed", 1, 0, 0)).strip()}


@contextlib.contextmanager
def sites(*, postgres: bool) -> Iterator[dict[str, Site]]:
    with contextlib.ExitStack() as stack:

        def connect(server: servers.Server, seeded: dict[str, str]) -> Site:
            client = httpx.Client(base_url=f"http://127.0.0.1:{server.port}", timeout=60, trust_env=False)
            return Site(server, stack.enter_context(client), seeded)

        def bare(port, folder):
            return [sys.executable, "-m", "bench.load.bare", str(port), str(1 + postgres)], release.environment

        release, now = (stack.enter_context(ours.serving(postgres=postgres, commit=at)) for at in (servers.RELEASE, ""))
        yield {
            "release": connect(release, asyncio.run(seed(release))),
            "now": connect(now, asyncio.run(seed(now))),
            "bare": connect(stack.enter_context(servers.serving(bare)), {}),
        }


def compare(*, postgres: bool) -> bool:
    # The least of the turns is taken, since a sweeper or a full garbage collection only ever adds to one.
    costs = defaultdict(list)
    with sites(postgres=postgres) as site:
        for _turn, page in itertools.product(range(TURNS), PAGES):
            costs["bare"].append(site["bare"].cost("bare", "visitor", REQUESTS["bare"]))
            for reader in READERS:
                costs["now", page, reader].append(site["now"].cost(page, reader, REQUESTS["now"]))
                if reader != "first visit":
                    costs["release", page, reader].append(site["release"].cost(page, reader, REQUESTS["release"]))
    bare, worst = sorted(costs["bare"])[len(costs["bare"]) // 2], float("inf")
    print(f"\n{'PostgreSQL, two workers' if postgres else 'SQLite'}: the bare view costs {bare:.1f} ms")
    print(f"{'':26}{'release':>10}{'now':>10}{'cheaper':>9}{'bare views':>12}")
    for reader, page in itertools.product(READERS, PAGES):
        old = min(costs["release", page, "visitor" if reader == "visitor" else "signed in"])
        new = min(costs["now", page, reader])
        print(f"{reader:13}{page:13}{old:7.1f} ms{new:7.1f} ms{old / new:8.1f}x{new / bare:12.1f}")
        if reader == "visitor":
            worst = min(worst, old / new)
    print(f"For visitors the least gain is {worst:.1f}x; the target is {TARGET}, and the goal {BARE_GOAL} bare views.")
    return worst >= TARGET


def main() -> bool:
    met = [compare(postgres=postgres) for postgres in (False, True)]
    return all(met)
