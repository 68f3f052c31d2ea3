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

PREFIX = "parlour"
PATIENCE = {"socket_timeout": 2, "socket_connect_timeout": 2}
RETRY_AFTER = 2

log = logging.getLogger(__name__)


class Link:
    """One per process. Django makes a cache object for each request, and each would open a connection of its own."""

    def __init__(self, url: str) -> None:
        self.shared = RedisCache(url, {"KEY_PREFIX": PREFIX, "OPTIONS": PATIENCE})
        self.own = LocMemCache(url, {"OPTIONS": {"MAX_ENTRIES": 5000}})
        self.client = Redis.from_url(url, **PATIENCE)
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
                self.retry_at = time.monotonic() + RETRY_AFTER
            else:
                if self.retry_at:
                    self.retry_at = 0
                    self.own.clear()
                return result
        return getattr(self.own, method)(*args, **kwargs)


link_to = memoize(Link)


def passed_on(method: str) -> Callable[..., Any]:
    return lambda self, *args, **kwargs: self.link.call(method, *args, **kwargs)


class SharedCache(BaseCache):
    """Redis, or this process's memory while Redis is away, so that pages and rate limits go on working."""

    def __init__(self, location: str, params: dict[str, Any]) -> None:
        super().__init__(params)
        self.link = link_to(location)

    add = passed_on("add")
    get = passed_on("get")
    get_many = passed_on("get_many")
    set = passed_on("set")
    touch = passed_on("touch")
    incr = passed_on("incr")
    delete = passed_on("delete")

    def clear(self) -> None:
        """Django's own would empty the whole Redis database, which other programs may use."""
        self.link.own.clear()
        for key in self.link.client.scan_iter(f"{PREFIX}:*", count=1000):
            self.link.client.delete(key)

    def answers(self) -> bool:
        try:
            return bool(self.link.client.ping())
        except RedisError:
            return False
