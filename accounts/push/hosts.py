"""Which addresses a push may go to. A browser names the address, so without this anybody could aim the server."""

from django.conf import settings

from accounts import outgoing

KNOWN_HOSTS = ("fcm.googleapis.com", "jmt17.google.com")  # Chrome's, and Chromium's
KNOWN_DOMAINS = (".push.services.mozilla.com", ".push.apple.com", ".notify.windows.com")


def is_allowed(endpoint: str) -> bool:
    """Whether this is a browser maker's service, or one in `PARLOUR_PUSH_HOSTS`, with the port that is named there."""
    host = outgoing.host_of(endpoint)
    known = [host] if host in KNOWN_HOSTS or host.endswith(KNOWN_DOMAINS) else []
    return settings.PARLOUR_PUSH and outgoing.is_listed(endpoint, [*known, *settings.PARLOUR_PUSH_HOSTS])
