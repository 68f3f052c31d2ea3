"""The request to a push service, encrypted and signed by pywebpush. Only a worker imports this."""

import time
from email.utils import parseaddr
from urllib.parse import urlsplit

import requests
from django.conf import settings
from py_vapid import Vapid
from pywebpush import WebPusher

from accounts import outgoing
from accounts.models import PushSubscription
from accounts.push import keys

TIMEOUT_SECONDS = 10
TOKEN_SECONDS = 12 * 3600


class SessionWithoutRedirects(requests.Session):
    def get_redirect_target(self, resp: requests.Response) -> None:
        return None


def post(subscription: PushSubscription, data: bytes, *, ttl: int) -> int:
    """Return the service's status, or raise OSError if it cannot be reached."""
    address = urlsplit(subscription.endpoint)
    claims = {"aud": f"{address.scheme}://{address.netloc}", "sub": contact(), "exp": int(time.time()) + TOKEN_SECONDS}
    headers = Vapid(keys.private_key(), conf={"no-strict": True}).sign(claims)
    browser_keys = {"p256dh": subscription.public_key, "auth": subscription.auth_key}
    target = {"endpoint": subscription.endpoint, "keys": browser_keys}
    with SessionWithoutRedirects() as session:
        session.trust_env = outgoing.may_use_proxy(subscription.endpoint)
        try:
            response = WebPusher(target, requests_session=session).send(data, headers, ttl=ttl, timeout=TIMEOUT_SECONDS)
        except requests.RequestException as error:
            # The error's own text quotes the whole address, and would be kept with the job.
            raise OSError(f"The push service {address.hostname} was not reached ({type(error).__name__}).") from None
    assert not isinstance(response, str)
    return int(response.status_code)


def contact() -> str:
    """Return where a push service can reach the operator."""
    if settings.PARLOUR_URL.startswith("https://"):
        return settings.PARLOUR_URL
    return f"mailto:{parseaddr(settings.DEFAULT_FROM_EMAIL)[1]}"
