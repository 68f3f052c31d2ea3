"""Rate limits by name, counted in the cache so that all processes share them."""

import ipaddress
import time
from functools import cache as memoize

from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

PERIOD_SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": 86400}


def client_address(request: HttpRequest) -> str:
    """The key by which a visitor is counted. The server has already applied a trusted proxy's headers."""
    return address_key(str(request.META.get("REMOTE_ADDR", "")))


def address_key(client: str) -> str:
    """An IPv4 address as it is, or an IPv6 address's /64, since one subscriber has all of that."""
    try:
        six = ipaddress.IPv6Address(client)
    except ValueError:
        return client
    return str(six.ipv4_mapped or ipaddress.IPv6Address(int(six) >> 64 << 64))


@memoize
def parse_rate(rate: str) -> tuple[int, int]:
    count, _, period = rate.partition("/")
    return int(count), PERIOD_SECONDS[period]


def hit(name: str, who: str, *, spend: bool = True) -> int:
    """Count one use, and give the seconds until `who` may try again: 0 while they are within the limit.

    With `spend=False` nothing is counted, for limits on failures, which are checked before it is known if one follows.
    """
    if not settings.PARLOUR_RATE_LIMITS:
        return 0
    allowed, period = parse_rate(settings.PARLOUR_RATES[name])
    window, into = divmod(int(time.time()), period)
    key = f"rate:{name}:{who}:{window}"
    used = increment(key, period + 1) if spend else cache.get(key, 0) + 1
    return period - into if used > allowed else 0


def increment(key: str, seconds: int) -> int:
    """Add one to a count that lasts this long from its first use, and return it."""
    cache.add(key, 0, seconds)
    try:
        return cache.incr(key)
    except ValueError:
        return 0  # the cache lost the count between the two calls


def too_many_requests(request: HttpRequest, seconds: int) -> HttpResponse:
    response = render(request, "429.html", {"minutes": -(-seconds // 60)}, status=429)
    response["Retry-After"] = str(seconds)
    return response
