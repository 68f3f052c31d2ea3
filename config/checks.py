"""System checks that explain a bad setting. `parlour serve` runs them first."""

import difflib
import ipaddress
import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core import checks
from django.core.cache import caches

from accounts import ratelimit

LOW_DISK_BYTES = 100 << 20


def check_settings(**kwargs: Any) -> list[checks.CheckMessage]:
    found: list[checks.CheckMessage] = [checks.Error(text, id=f"parlour.E{n:03}") for n, text in errors()]
    return found + [checks.Warning(text, id=f"parlour.W{n:03}") for n, text in warnings()]


def errors() -> Iterator[tuple[int, str]]:
    for name, rate in settings.PARLOUR_RATES.items():
        try:
            ratelimit.parse_rate(rate)
        except (ValueError, KeyError):
            yield 1, f"PARLOUR_RATE_{name.upper()} is {rate!r}, but must be like 60/second, /minute, /hour or /day."
    for proxy in settings.PARLOUR_PROXIES:
        try:
            if ipaddress.ip_network(proxy).prefixlen == 0:
                yield 2, f"PARLOUR_PROXIES holds {proxy}, which would let any visitor claim any address."
        except ValueError:
            yield 3, f"PARLOUR_PROXIES holds {proxy!r}, but takes addresses and networks, such as 10.0.0.0/24."
    if bool(settings.PARLOUR_OIDC_URL) != bool(settings.PARLOUR_OIDC_CLIENT_ID):
        yield 4, "Single sign-on needs both PARLOUR_OIDC_URL and PARLOUR_OIDC_CLIENT_ID, and only one is set."
    if not settings.PARLOUR_BACKUPS_KEPT:
        yield 5, "PARLOUR_BACKUPS_KEPT is 0, but must be at least 1. To make no backups, unset PARLOUR_BACKUPS."
    if settings.PARLOUR_BACKUPS_HOUR > 23:
        yield 6, f"PARLOUR_BACKUPS_HOUR is {settings.PARLOUR_BACKUPS_HOUR}, but must be an hour from 0 to 23, in UTC."


def warnings() -> Iterator[tuple[int, str]]:
    if settings.PARLOUR_MAIL and not settings.PARLOUR_URL:
        yield 1, "EMAIL_URL is set but PARLOUR_URL is not, so links in mail will not lead to this server."
    if len(settings.SECRET_KEY) < 32:
        yield 2, "SECRET_KEY is short enough to guess: give it 50 random characters, or unset it to have one made."
    if 0 < len(settings.PARLOUR_METRICS_TOKEN) < 16:
        yield 3, "PARLOUR_METRICS_TOKEN is short enough to guess: give it at least 16 random characters."
    if settings.DEBUG and (settings.PARLOUR_URL or settings.PARLOUR_LAN_URLS):
        yield 4, "PARLOUR_DEBUG is on, so anyone who causes an error is shown this server's code and settings."
    if settings.HTTPS and settings.PARLOUR_LAN_URLS and not settings.PARLOUR_PROXIES_NAMED:
        yield 5, "PARLOUR_URL is https, so visitors must come through a proxy: name it in PARLOUR_PROXIES."
    if settings.REDIS_URL and not caches["default"].answers():  # type: ignore[attr-defined]
        yield 6, "Redis does not answer at REDIS_URL, so rooms will be slow and each process will count by itself."
    if settings.ON_SQLITE and (free := shutil.disk_usage(settings.PARLOUR_DATA).free) < LOW_DISK_BYTES:
        yield 7, f"The disk that holds {settings.PARLOUR_DATA} has {free >> 20} MB left, and saving will soon fail."
    if (backups := settings.PARLOUR_BACKUPS) and not can_write_in(backups):
        yield 9, f"PARLOUR_BACKUPS is {backups}, which is not a folder that can be written, so backups will fail."
    if settings.PARLOUR_MEMBERS_ONLY and settings.PARLOUR_SIGNUP_OPEN:
        yield 10, "PARLOUR_LIBRARY is members, but anybody can sign up and become one. Set PARLOUR_SIGNUP to closed."
    for name in os.environ.keys() - settings.VARIABLES:
        meant = name.startswith("PARLOUR_") and difflib.get_close_matches(name, names_with_prefix(), 1, 0.88)
        if meant:
            yield 8, f"{name} is not a setting, so it does nothing: did you mean {names_with_prefix()[meant[0]]}?"


def can_write_in(folder: Path) -> bool:
    nearest = next(path for path in (folder, *folder.parents) if os.access(path, os.F_OK))
    return nearest.is_dir() and os.access(nearest, os.W_OK)


def names_with_prefix() -> dict[str, str]:
    """Each setting by its name with PARLOUR_ in front, which people add by mistake to those that lack it."""
    return {f"PARLOUR_{name.removeprefix('PARLOUR_')}": name for name in settings.VARIABLES}
