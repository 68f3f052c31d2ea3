"""A server in a process of its own, on one core, with the load on the others."""

import asyncio
import contextlib
import gc
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import psutil
import uvloop

from bench.load.tables import Table, Tally
from tests.support.programs import free_port, wait_for_port

CORES = sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else []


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

    def cpu(self) -> float:
        times = self.process.cpu_times()
        return times.user + times.system

    def memory(self) -> int:
        return self.process.memory_info().rss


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
def serving(command, *, cores: list[int] = CORES[:1]) -> Iterator[Server]:
    """Start a server. `command` takes a port and an empty folder, and returns the arguments and the environment."""
    with tempfile.TemporaryDirectory(prefix="parlour-bench-") as folder:
        port = free_port()
        arguments, environment = command(port, Path(folder))
        # A child inherits the cores of the thread that starts it.
        pin(cores)
        process = subprocess.Popen(arguments, env=os.environ | environment, stdout=subprocess.DEVNULL)
        pin(CORES[1:] or CORES)
        try:
            assert wait_for_port(port, process), "The server did not start."
            yield Server(psutil.Process(process.pid), port, Path(folder))
        finally:
            process.kill()
            process.wait()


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
