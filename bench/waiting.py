"""What 100,000 waiting games by turns cost an idle server and its worker, and a player's Your turn.

Two servers run side by side on SQLite. One has only that player's five games. Idle CPU is for the five minutes from
one sweep to the next: a quiet spell, scaled up, and one sweep. `python -m bench.waiting GAMES` tries another number.
"""

import contextlib
import os
import sqlite3
import subprocess
import sys
import time
from typing import NamedTuple

import httpx

from bench.load import ours, servers
from bench.load.watching import check
from bench.pages import clock_of

GAMES, IDLE_TARGET, PAGE_TARGET = 100_000, 1.2, 1.5
QUIET_SECONDS, SWEEP_INTERVAL_SECONDS = 40, 300
TURNS, REQUESTS = 5, 20
SWEEPS = "task_path = 'config.server.periodic.sweep'"


class Site(NamedTuple):
    server: servers.Server
    session: str

    def processes(self) -> list:
        return [self.server.process, *self.server.process.children(recursive=True)]

    def cpu(self) -> float:
        """In milliseconds, for the server and its worker."""
        return 1000 * sum(map(clock_of, self.processes()))

    def megabytes(self) -> float:
        return sum(process.memory_info().rss for process in self.processes()) / 2**20

    def sql(self, statement: str) -> list:
        (path,) = self.server.folder.glob("*.sqlite3")
        with contextlib.closing(sqlite3.connect(path, timeout=30)) as database, database:
            return database.execute(statement).fetchall()

    def sweep(self) -> float:
        """Bring the next sweep forward, and return the CPU used until the worker has nothing due."""
        jobs, before = "django_tasks_database_dbtaskresult", self.cpu()
        while not self.sql(
            f"UPDATE {jobs} SET run_after = '2000-01-01' WHERE {SWEEPS} AND status = 'READY' RETURNING 1"
        ):
            time.sleep(0.1)
        busy = "status = 'RUNNING' OR (status = 'READY' AND run_after < datetime('now'))"
        while self.sql(f"SELECT 1 FROM {jobs} WHERE {busy}"):
            time.sleep(0.1)
        return self.cpu() - before

    def your_turn(self) -> float:
        """The CPU for one view of the home page."""
        cookies = {"sessionid": self.session, "parlour_device": "bench"}
        with httpx.Client(base_url=f"http://127.0.0.1:{self.server.port}", cookies=cookies, trust_env=False) as client:
            assert client.get("/", timeout=60).text.count("Take your turn") == 5
            before = self.cpu()
            for _ in range(REQUESTS):
                client.get("/").raise_for_status()
            return (self.cpu() - before) / REQUESTS


def start(stack: contextlib.ExitStack, games: int) -> Site:
    """Seed a database, and then start a server on it, so that whatever starting reads is counted."""
    sessions = []

    def command(port, folder):
        environment = ours.environment(folder) | {"PARLOUR_MODEL": "off"}
        seed = [sys.executable, "-m", "bench.load.seed_turns", str(games)]
        sessions.append(subprocess.check_output(seed, env=os.environ | environment, text=True).strip())
        return [sys.executable, "-m", "config", "serve", "--port", str(port)], environment

    return Site(stack.enter_context(servers.serving(command)), sessions[0])


def compare(what: str, empty: float, full: float, unit: str, target: float) -> bool:
    figures = f"{full:.1f} {unit} against {empty:.1f}, or {full / empty:.2f} times"
    return check(full <= target * empty, f"{what}: {figures}; the target is {target}.")


def main(games: int = GAMES) -> bool:
    with contextlib.ExitStack() as stack:
        sites = [start(stack, 0), start(stack, games)]
        print(f"{sites[1].sql('SELECT count(*) FROM play_room WHERE due_at > 0')[0][0]:,} games are waiting.")
        for site in sites:
            site.sweep()  # the first imports what the sweepers need
        before = [site.cpu() for site in sites]
        time.sleep(QUIET_SECONDS)
        quiet = [site.cpu() - cpu for site, cpu in zip(sites, before, strict=True)]
        sweeps = [min(site.sweep() for _ in range(3)) for site in sites]
        idle = [cpu * SWEEP_INTERVAL_SECONDS / QUIET_SECONDS + sweep for cpu, sweep in zip(quiet, sweeps, strict=True)]
        memory = [site.megabytes() for site in sites]
        pages = [
            min(costs) for costs in zip(*([site.your_turn() for site in sites] for _ in range(TURNS)), strict=True)
        ]
    print(f"     One sweep takes {sweeps[1]:.0f} ms against {sweeps[0]:.0f}.")
    return all(
        [
            compare("Idle CPU in five minutes", *idle, "ms", IDLE_TARGET),
            compare("Memory", *memory, "MB", IDLE_TARGET),
            compare("Your turn", *pages, "ms", PAGE_TARGET),
        ]
    )


if __name__ == "__main__":
    raise SystemExit(not main(*map(int, sys.argv[1:])))
