from django.conf import settings
from django.http import HttpRequest

LOOPBACK = ("localhost", "127.0.0.1", "[::1]")


def public_url(request: HttpRequest, path: str) -> str:
    """An address to give to somebody else: a host who plays at localhost still hands out one that phones can reach."""
    if settings.PARLOUR_URL:
        return settings.PARLOUR_URL + path
    if settings.PARLOUR_LAN_URLS and request.get_host().startswith(LOOPBACK):
        return settings.PARLOUR_LAN_URLS[0] + path
    return request.build_absolute_uri(path)


def site_url() -> str:
    """The server's address, where there is no request to take it from."""
    return settings.PARLOUR_URL or next(iter(settings.PARLOUR_LAN_URLS), "http://127.0.0.1:8000")
