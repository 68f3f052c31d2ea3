"""The cache of a server with Redis."""

import logging
import time
from collections.abc import Callable
from functools import cache as memoize
from typing import Any

from django.core.cache.backends.base import BaseCache
from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache
from redis import Redis, RedisError

PREFIX = "parlour3"  # the number goes up when a cached class moves, since values are pickled
TIMEOUTS = {"socket_timeout": 2, "socket_connect_timeout": 2}
RETRY_SECONDS = 2

log = logging.getLogger(__name__)


class FallbackCache:
    """The Redis connection and its in-memory fallback.

    There is one per process, because Django makes a cache object for each request.
    """

    def __init__(self, url: str) -> None:
        self.shared = RedisCache(url, {"KEY_PREFIX": PREFIX, "OPTIONS": TIMEOUTS})
        self.own = LocMemCache(url, {"OPTIONS": {"MAX_ENTRIES": 5000}})
        self.client = Redis.from_url(url, **TIMEOUTS)
        self.retry_at = 0.0

    def call(self, method: str, *args: Any, **kwargs: Any) -> Any:
        if time.monotonic() >= self.retry_at:
            try:
                result = getattr(self.shared, method)(*args, **kwargs)
            except RedisError as error:
                if not self.retry_at:
                    log.warning(
                        "Redis failed (%s). Until it is back, each process counts by itself.", type(error).__name__
                    )
                self.retry_at = time.monotonic() + RETRY_SECONDS
            else:
                if self.retry_at:
                    self.retry_at = 0
                    self.own.clear()
                return result
        return getattr(self.own, method)(*args, **kwargs)


cache_for = memoize(FallbackCache)


def delegate(method: str) -> Callable[..., Any]:
    return lambda self, *args, **kwargs: self.link.call(method, *args, **kwargs)


class SharedCache(BaseCache):
    """Redis, or this process's memory while Redis is down, so that pages and rate limits go on working."""

    def __init__(self, location: str, params: dict[str, Any]) -> None:
        super().__init__(params)
        self.link = cache_for(location)

    add = delegate("add")
    get = delegate("get")
    get_many = delegate("get_many")
    set = delegate("set")
    touch = delegate("touch")
    incr = delegate("incr")
    delete = delegate("delete")

    def clear(self) -> None:
        """Delete only our keys. Django's method would empty the whole Redis database, which other programs may use."""
        self.link.own.clear()
        for key in self.link.client.scan_iter(f"{PREFIX}:*", count=1000):
            self.link.client.delete(key)

    def answers(self) -> bool:
        try:
            return bool(self.link.client.ping())
        except RedisError:
            return False
