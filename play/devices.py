"""Identifies a browser by a cookie. It is separate from the session, so a seat survives signing in and out."""

import secrets
from collections.abc import Callable
from functools import wraps
from hashlib import blake2b
from typing import Any, Concatenate, ParamSpec

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from play.rules.room.state import Identity

P = ParamSpec("P")
COOKIE = "parlour_device"
COOKIE_MAX_AGE_SECONDS = 365 * 24 * 3600


def device_id(request: HttpRequest) -> str:
    """A hash of the device cookie. Only the hash is stored, so a copy of the database gives access to no seat.

    For a browser without the cookie this makes a new secret, which `ensure_device_cookie` sends with the response.
    """
    secret = request.COOKIES.get(COOKIE) or request.COOKIES.setdefault(f"new_{COOKIE}", secrets.token_urlsafe(24))
    return blake2b(secret.encode(errors="replace"), digest_size=10).hexdigest()


def identify(request: HttpRequest) -> Identity:
    return Identity(device_id(request), request.user.pk or 0)


def identify_account(user: int) -> Identity:
    """An account without a browser. It holds the account's seat, as any device that is signed in to it does."""
    return Identity(f"account-{user}", user)


def ensure_device_cookie(
    view: Callable[Concatenate[Any, P], HttpResponse],
) -> Callable[Concatenate[Any, P], HttpResponse]:
    """Decorate a view so that it sets the device cookie on a browser that has none yet."""

    @wraps(view)
    def wrapper(request: HttpRequest, /, *args: P.args, **kwargs: P.kwargs) -> HttpResponse:
        request.COOKIES.pop(f"new_{COOKIE}", None)
        response = view(request, *args, **kwargs)
        if secret := request.COOKIES.get(f"new_{COOKIE}"):
            secure = settings.SESSION_COOKIE_SECURE
            response.set_cookie(
                COOKIE, secret, max_age=COOKIE_MAX_AGE_SECONDS, secure=secure, httponly=True, samesite="Lax"
            )
        return response

    return wrapper
