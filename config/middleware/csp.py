"""The Content Security Policy's one part that depends on the request."""

from csp.middleware import CSPMiddleware, PolicyParts
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponseBase


def socket_origins(request: HttpRequest) -> list[str]:
    """This site's WebSocket origins. A policy has no way to name an IPv6 address."""
    try:
        host = request.get_host()
    except DisallowedHost:
        return []
    if host.startswith("["):
        return []
    # A proxy may serve HTTPS without saying so.
    return [f"wss://{host}"] if request.is_secure() else [f"ws://{host}", f"wss://{host}"]


class SocketCSPMiddleware(CSPMiddleware):
    """Names this site's sockets in `connect-src`, because Safari on iOS 15 does not count them as `'self'`."""

    def get_policy_parts(
        self, request: HttpRequest, response: HttpResponseBase, report_only: bool = False
    ) -> PolicyParts:
        parts = super().get_policy_parts(request, response, report_only)
        if not report_only and (origins := socket_origins(request)):
            parts.update = {"connect-src": origins, **(parts.update or {})}
        return parts
