"""Gives memory back once a crowd has gone home. An idle process would otherwise keep it, having no cause to collect."""

import contextlib
import ctypes
import gc

from play import screens


def give_back() -> None:
    screens.forget()
    gc.collect()
    # Only glibc has this, and only glibc needs asking.
    with contextlib.suppress(AttributeError, OSError, TypeError):
        ctypes.CDLL(None).malloc_trim(0)
