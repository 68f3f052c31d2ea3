"""A server's worker, as a child process that is restarted if it dies and ends when the server does.

The child's standard input is a pipe that only the server writes to. Every system closes it when the server ends,
however that happens, and the child takes that as its signal to stop.
"""

import logging
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

POLL_SECONDS = 1
LONGEST_RESTART_SECONDS = 60
STOP_SECONDS = 10

log = logging.getLogger(__name__)


@contextmanager
def supervised() -> Iterator[None]:
    """Keep a worker running for the length of the block."""
    stopping = threading.Event()
    thread = threading.Thread(target=supervise, args=[stopping], name="worker supervisor", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join()


def supervise(stopping: threading.Event) -> None:
    delay = 0
    while not stopping.wait(delay):
        child, began = start(), time.monotonic()
        while child.poll() is None and not stopping.wait(POLL_SECONDS):
            pass
        stop(child)
        if not stopping.is_set():
            ran_well = time.monotonic() - began > LONGEST_RESTART_SECONDS
            delay = 0 if ran_well else min(2 * delay or 1, LONGEST_RESTART_SECONDS)
            log.error("The worker for jobs ended with status %s, and starts again in %d s.", child.returncode, delay)


def start() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        # It imports from where this process does, and not from a `config` that the current folder may have.
        [sys.executable, "-P", "-m", "config", "worker", "--supervised"],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        stdin=subprocess.PIPE,
        # Ctrl-C is for the server alone, which may need jobs done while it answers its last requests.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )


def stop(child: subprocess.Popen[bytes]) -> None:
    try:
        child.communicate(timeout=STOP_SECONDS)  # which closes its input
    except subprocess.TimeoutExpired:
        child.kill()
        child.wait()


def when_server_ends(call: Callable[[], None]) -> None:
    """In the child, make this call once the pipe from the server closes."""
    # On Windows, loading a compiled module can hang while a thread is reading descriptor 0 itself.
    pipe = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def watch() -> None:
        os.read(pipe, 1)
        call()

    threading.Thread(target=watch, name="server watch", daemon=True).start()
