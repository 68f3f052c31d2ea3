"""A server in a process of its own, with what it needs: PostgreSQL and Redis, or the release's source."""

import asyncio
import contextlib
import gc
import io
import os
import subprocess
import tarfile
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import psutil
import uvloop

from bench.load.tables import Table, Tally
from tests.support.programs import Postgres, Redis, free_port, wait_for_port

CORES = sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else []
CHECKOUT = Path(__file__).resolve().parents[2]
RELEASE = "1f13be8"


def run(load):
    """Run the load with garbage collection off, since its pauses here would be counted as the server's."""
    gc.disable()
    try:
        return uvloop.run(load)
    finally:
        gc.enable()


@dataclass
class Server:
    process: psutil.Process
    port: int
    folder: Path
    environment: dict[str, str]
    source: Path

    def processes(self) -> list[psutil.Process]:
        """The server and its workers, without the subprocesses that read files and print."""
        found = [self.process]
        for child in self.process.children():
            with contextlib.suppress(psutil.Error):
                if "--multiprocessing-fork" in child.cmdline():
                    found.append(child)
        return found

    def cpu(self) -> float:
        return sum(sum(process.cpu_times()[:2]) for process in self.processes())

    def memory(self) -> int:
        return sum(process.memory_info().rss for process in self.processes())


@dataclass
class Result:
    tally: Tally
    seconds: float
    cpu: float

    @classmethod
    def of(cls, turns: list["Result"], *, cpu: float) -> "Result":
        latencies = [latency for turn in turns for latency in turn.tally.latencies]
        return cls(Tally(latencies), sum(turn.seconds for turn in turns), cpu)

    @property
    def per_cpu_second(self) -> float:
        return self.tally.moves / self.cpu

    @property
    def cpu_per_move(self) -> float:
        """In microseconds."""
        return 1e6 * self.cpu / self.tally.moves

    def __str__(self) -> str:
        return (
            f"{self.tally.moves / self.seconds:6.0f} moves/s  {self.cpu_per_move:5.0f} µs CPU a move  "
            f"to the last screen: median {self.tally.percentile(0.5):.1f} ms, p99 {self.tally.percentile(0.99):.1f} ms"
        )


@contextlib.contextmanager
def serving(command, *, cores: list[int] = CORES[:1], source: Path = CHECKOUT) -> Iterator[Server]:
    """Start a server. `command` takes a port and an empty folder, and returns the arguments and the environment."""
    with tempfile.TemporaryDirectory(prefix="parlour-bench-") as folder:
        port = free_port()
        arguments, environment = command(port, Path(folder))
        # A child inherits the cores of the thread that starts it.
        pin(cores)
        environment = os.environ | environment | {"PYTHONPATH": str(source)}
        process = psutil.Popen(arguments, env=environment, cwd=source, stdout=subprocess.DEVNULL)
        pin(CORES[1:] or CORES)
        try:
            assert wait_for_port(port, process), "The server did not start."
            yield Server(process, port, Path(folder), environment, source)
        finally:
            with contextlib.suppress(psutil.NoSuchProcess):
                for each in (process, *process.children(recursive=True)):
                    with contextlib.suppress(psutil.NoSuchProcess):
                        each.kill()
            process.wait()


@contextlib.contextmanager
def postgres_and_redis() -> Iterator[dict[str, str]]:
    """Start both, and yield the variables that point a server at them."""
    with contextlib.ExitStack() as stack:
        pin(CORES)
        stack.callback((postgres := Postgres()).remove)
        stack.callback((redis := Redis()).stop)
        yield {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url}


@contextlib.contextmanager
def source_at(commit: str) -> Iterator[Path]:
    """Unpack a commit into a temporary folder."""
    archive = subprocess.run(["git", "archive", commit], cwd=CHECKOUT, check=True, capture_output=True).stdout
    with tempfile.TemporaryDirectory(prefix="parlour-source-") as folder:
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
        yield Path(folder)


def pin(cores: list[int]) -> None:
    if cores:
        os.sched_setaffinity(0, cores)


async def measure(server: Server, tables: list[Table], *, seconds: float = float("inf"), **how) -> Result:
    tally, cpu, began = Tally(), server.cpu(), time.perf_counter()
    await asyncio.gather(*(table.play(tally, until=began + seconds, **how) for table in tables))
    return Result(tally, time.perf_counter() - began, server.cpu() - cpu)


async def gather_limited(jobs, at_once: int = 20) -> list:
    """Await the jobs, at most `at_once` at a time."""
    limit = asyncio.Semaphore(at_once)

    async def limited(job):
        async with limit:
            return await job

    return await asyncio.gather(*map(limited, jobs))
