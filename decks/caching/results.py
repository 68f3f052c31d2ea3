"""A cache of functions' results in this process's memory, each kept under the write stamp that it was read at."""

import hashlib
import itertools
import pickle
import re
import threading
from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, ParamSpec, TypeVar

from cachetools import TTLCache
from django.apps import apps
from django.conf import settings
from django.core.signals import setting_changed
from django.db import connection
from django.dispatch import receiver
from django.utils import timezone, translation

from decks.caching import stamp

P = ParamSpec("P")
T = TypeVar("T")

MAX_BYTES = 16 << 20
MAX_ENTRY_BYTES = 2 << 20
ENTRY_OVERHEAD_BYTES = 512  # allows for the key and the objects around the data
MAX_AGE_SECONDS = 60  # for what depends on the clock, such as "today"

# Results are pickled, so that their size is known and no caller can change another's copy.
entries: TTLCache[bytes, bytes] = TTLCache(
    MAX_BYTES, MAX_AGE_SECONDS, getsizeof=lambda data: len(data) + ENTRY_OVERHEAD_BYTES
)
lock = threading.Lock()
caller_numbers = itertools.count()  # tell functions and template blocks apart, whose names can repeat


def cached(function: Callable[P, T]) -> Callable[P, T]:
    """Decorate a function whose result depends only on its arguments, the database, the language and the time zone.

    The arguments count by their whole value, so pass it what it needs and never a request. Return plain data.
    """
    number = next(caller_numbers)

    @wraps(function)
    def wrapper(*args: P.args, **kwargs: P.kwargs) -> T:
        return get_or_make((number, args, kwargs), lambda: function(*args, **kwargs))

    return wrapper


def get_or_make(inputs: object, make: Callable[[], T], *, keep: Callable[[T], bool] = lambda result: True) -> T:
    """Return the result cached for these inputs, or else that of `make()`.

    A result is not kept if `make` read a table whose writes leave the stamp as it is.
    """
    if settings.DEBUG:  # templates change without a restart
        return make()
    # The stamp is read first. If a write lands during `make`, the result is kept under a stamp that nobody reads again.
    if not (current := stamp.read()):
        return make()
    context = (current, translation.get_language(), timezone.get_current_timezone_name())
    key = hashlib.blake2b(pickle.dumps((context, inputs)), digest_size=20).digest()
    with lock:
        data = entries.get(key)
    if data is not None:
        found: T = pickle.loads(data)
        return found
    statements: list[str] = []

    def record(execute: Callable[..., Any], sql: str, *args: Any) -> Any:
        statements.append(sql)
        return execute(sql, *args)

    with connection.execute_wrapper(record):
        result = make()
    if keep(result) and unwatched_tables(current).isdisjoint(re.findall(r"\w+", " ".join(statements))):
        data = pickle.dumps(result)
        if len(data) <= MAX_ENTRY_BYTES:
            with lock:
                entries[key] = data
    return result


@lru_cache(maxsize=1)
def unwatched_tables(at_stamp: tuple[int, ...]) -> set[str]:
    """Return the tables that have no triggers. The database is asked again after each write."""
    tables = {model._meta.db_table for model in apps.get_models(include_auto_created=True)}
    return tables - stamp.watched_tables(connection) - {stamp.TABLE}


@receiver(setting_changed)
def clear(**kwargs: Any) -> None:
    unwatched_tables.cache_clear()
    with lock:
        entries.clear()
