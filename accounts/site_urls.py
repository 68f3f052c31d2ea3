"""Absolute addresses of this site, and safe redirect targets."""

from django.conf import settings
from django.http import HttpRequest
from django.utils.http import url_has_allowed_host_and_scheme

LOOPBACK = ("localhost", "127.0.0.1", "[::1]")
LAN_URL_COOKIE = "parlour_lan_url"  # which of this computer's addresses a host has chosen to hand out


def public_url(request: HttpRequest, path: str) -> str:
    """An absolute address that others can reach, even when the request came to localhost."""
    if settings.PARLOUR_URL:
        return settings.PARLOUR_URL + path
    if (chosen := request.COOKIES.get(LAN_URL_COOKIE, "")) in settings.PARLOUR_LAN_URLS:
        return chosen + path
    if settings.PARLOUR_LAN_URLS and request.get_host().startswith(LOOPBACK):
        return settings.PARLOUR_LAN_URLS[0] + path
    return request.build_absolute_uri(path)


def public_root(request: HttpRequest) -> str:
    """The site's `public_url` with no slash at the end, ready for a path."""
    return public_url(request, "/").rstrip("/")


def lan_choices() -> list[str]:
    """The addresses that a host can choose between. Empty with a public address, or with only one."""
    several = len(settings.PARLOUR_LAN_URLS) > 1 and not settings.PARLOUR_URL
    return settings.PARLOUR_LAN_URLS if several else []


def local_path(asked: str) -> str:
    """The requested redirect target if it is a path on this server, and otherwise the home page."""
    safe = asked.startswith("/") and asked.isprintable() and url_has_allowed_host_and_scheme(asked, allowed_hosts=None)
    return asked if safe else "/"


def site_url(last_used: str = "") -> str:
    """The server's address, where there is no request to take it from. `last_used` is one that the reader came by."""
    return settings.PARLOUR_URL or next(iter(settings.PARLOUR_LAN_URLS), last_used or "http://127.0.0.1:8000")
