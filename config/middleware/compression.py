"""Compresses pages, except where their compressed length could give away a secret (the BREACH attack)."""

import re

from django.http import HttpRequest, HttpResponseBase
from django.middleware.gzip import GZipMiddleware

GZIP_ACCEPTED = re.compile(r"\bgzip\b(?!\s*;\s*q=0(?:\.0*)?\s*(?:,|$))")
COMPRESSED_TYPES = ("text/html", "application/json", "application/vnd.oai.openapi")


def accepts_gzip(request: HttpRequest) -> bool:
    return bool(GZIP_ACCEPTED.search(request.META.get("HTTP_ACCEPT_ENCODING", "")))


def may_leak(request: HttpRequest, response: HttpResponseBase) -> bool:
    """Whether the response may hold a secret beside text that somebody else chose."""
    if request.path.startswith("/accounts/"):
        return True
    # Every other page that shows a private link or a game is `never_cache`, and a new secret answers a POST.
    is_private = request.method not in ("GET", "HEAD") or "no-store" in response.get("Cache-Control", "")
    if is_private and not getattr(response, "holds_no_secrets", False):
        return True
    # Another site can have a browser ask again and again, with its cookies and with guesses in the address.
    return bool(request.COOKIES) and request.META.get("HTTP_SEC_FETCH_SITE") in ("cross-site", "same-site")


class CompressionMiddleware(GZipMiddleware):
    """Django's middleware, which also pads each response to a random length, for the responses that are safe."""

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        # An ETag names exact bytes. Compression would make it a weak one, which `If-Match` refuses.
        if response.has_header("ETag") or not response.get("Content-Type", "").startswith(COMPRESSED_TYPES):
            return response
        if may_leak(request, response) or not accepts_gzip(request):
            return response
        return super().process_response(request, response)
