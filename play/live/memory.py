"""Gives memory back once a crowd has gone home. An idle process would otherwise keep it, having no cause to collect."""

import contextlib
import ctypes
import gc
import sys

from play import screens


def give_back() -> None:
    screens.forget()
    # The interpreter's own caches hold a few strings in nearly every arena, and one is enough to keep it.
    getattr(sys, "_clear_internal_caches", sys._clear_type_cache)()
    gc.collect()
    # Only glibc has this, and only glibc needs asking.
    with contextlib.suppress(AttributeError, OSError, TypeError):
        ctypes.CDLL(None).malloc_trim(0)
