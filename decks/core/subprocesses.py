"""Running heavy work on untrusted input in a subprocess, where it cannot stall games or exhaust the memory."""

import contextlib
import copyreg
import io
import logging
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from decks.pack import PackError, gettext_noop

Result = TypeVar("Result")

PICKLE_FRAME_BYTES = 64 * 1024
PAUSE_SECONDS = 0.005

log = logging.getLogger(__name__)
# Further jobs wait for a slot, so that a burst of uploads uses a bounded amount of memory.
PROCESS_SLOTS = threading.BoundedSemaphore(max(2, min(4, os.cpu_count() or 1)))


class LimitExceeded(PackError):
    """The work was stopped at its limit of time or memory."""


class PausingReader(io.BytesIO):
    """Sleeps briefly before each frame of a pickle, so that games get the GIL while a large one loads."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size >= PICKLE_FRAME_BYTES:
            time.sleep(PAUSE_SECONDS)
        return super().read(size)


def run(
    function: Callable[..., Result], /, *args: Any, seconds: float = 30, megabytes: int = 512, **kwargs: Any
) -> Result:
    """Return `function(*args, **kwargs)`, computed in a low-priority subprocess with limits on time and memory.

    The function's module must import without Django, and its arguments and result must pickle. A `PackError` is
    re-raised here. Any other exception is a bug, and becomes a `RuntimeError`.
    """
    root = str(Path(__file__).resolve().parents[2])
    entry = child_main.__name__
    start = f"import sys; sys.path.append({root!r}); from {__name__} import {entry}; {entry}({megabytes:d})"
    # Otherwise each thread's malloc arena would reserve 64 MB of the limit.
    env = os.environ | {"MALLOC_ARENA_MAX": "1"}
    job = dumps((function, args, kwargs))
    try:
        with PROCESS_SLOTS:
            done = subprocess.run(
                [sys.executable, "-P", "-c", start], input=job, capture_output=True, timeout=seconds, env=env
            )
    except subprocess.TimeoutExpired:
        message = gettext_noop("This took more than %(seconds)d seconds, and was stopped. Try fewer cards at a time.")
        raise LimitExceeded(message, seconds=seconds) from None
    if done.returncode == 1:
        raise RuntimeError(done.stderr.decode(errors="replace"))
    if done.returncode:
        # Native code aborts when it runs out of memory, which cannot be told apart from any other crash.
        log.info("A subprocess ended with status %d: %s", done.returncode, done.stderr[-500:])
        message = gettext_noop("This needs more than %(megabytes)d MB of memory, and was stopped.")
        raise LimitExceeded(message, megabytes=megabytes)
    error, result = pickle.load(PausingReader(done.stdout))
    if error:
        raise error
    return result  # type: ignore[no-any-return]


def dumps(value: object) -> bytes:
    """Pickle a value, keeping any `PackError` in it translatable."""
    buffer = io.BytesIO()
    pickler = pickle.Pickler(buffer, pickle.HIGHEST_PROTOCOL)
    pickler.dispatch_table = copyreg.dispatch_table | dict.fromkeys(
        (PackError, *PackError.__subclasses__()), reduce_error
    )
    pickler.dump(value)
    return buffer.getvalue()


def reduce_error(error: PackError) -> tuple[Callable[..., PackError], tuple[object, ...]]:
    """Pickle an error as its message template and parameters. The default keeps only the formatted English text."""
    return restore_error, (error.message, error.field, error.params)


def restore_error(message: str, field: str, params: dict[str, object]) -> PackError:
    return PackError(message, field=field, **params)


def child_main(megabytes: int) -> None:
    """Run in the subprocess: set the limits, read a job from stdin, and write `(error, result)` to stdout."""
    if sys.platform != "win32":
        import resource

        os.nice(5)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        # macOS refuses this limit, and so does a process that already has a lower one.
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 20, megabytes << 20))
    try:
        function, args, kwargs = pickle.load(sys.stdin.buffer)
        with contextlib.redirect_stdout(sys.stderr):
            answer = dumps((None, function(*args, **kwargs)))
    except PackError as error:
        answer = dumps((error, None))
    except MemoryError:
        os._exit(3)
    sys.stdout.buffer.write(answer)
