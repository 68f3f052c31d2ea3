"""Runs heavy work on strangers' input in a process of its own, where it can neither stall games nor fill the memory."""

import contextlib
import copyreg
import io
import logging
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from decks.pack import PackError, gettext_noop

Result = TypeVar("Result")

log = logging.getLogger(__name__)
# The rest wait, so that a burst of uploads costs a bounded amount of memory.
PROCESS_SLOTS = threading.BoundedSemaphore(max(2, min(4, os.cpu_count() or 1)))


class LimitExceeded(PackError):
    """The work was stopped at its limit of time or memory."""


def run(
    function: Callable[..., Result], /, *args: Any, seconds: float = 30, megabytes: int = 512, **kwargs: Any
) -> Result:
    """`function(*args, **kwargs)`, at low priority. Its module must import without Django, and its values must pickle.

    A `PackError` is raised here as it was there. Any other exception is a fault of ours, and becomes a `RuntimeError`.
    """
    root = str(Path(__file__).resolve().parents[2])
    start = f"import sys; sys.path.append({root!r}); from {__name__} import child_main; child_main({megabytes:d})"
    # Each thread's own arena would reserve 64 MB of the limit.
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
        # Native code that is refused memory aborts, and so leaves no exception to tell it from another crash.
        log.info("A subprocess ended with status %d: %s", done.returncode, done.stderr[-500:])
        message = gettext_noop("This needs more than %(megabytes)d MB of memory, and was stopped.")
        raise LimitExceeded(message, megabytes=megabytes)
    error, result = pickle.loads(done.stdout)
    if error:
        raise error
    return result  # type: ignore[no-any-return]


def dumps(value: object) -> bytes:
    buffer = io.BytesIO()
    pickler = pickle.Pickler(buffer, pickle.HIGHEST_PROTOCOL)
    pickler.dispatch_table = copyreg.dispatch_table | dict.fromkeys(
        (PackError, *PackError.__subclasses__()), reduce_error
    )
    pickler.dump(value)
    return buffer.getvalue()


def reduce_error(error: PackError) -> tuple[Callable[..., PackError], tuple[object, ...]]:
    """An exception pickles as its finished text, which would lose what a page needs to translate it."""
    return restore_error, (error.message, error.field, error.params)


def restore_error(message: str, field: str, params: dict[str, object]) -> PackError:
    return PackError(message, field=field, **params)


def child_main(megabytes: int) -> None:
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
