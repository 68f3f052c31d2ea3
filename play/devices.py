"""Knows a browser again. A seat is held by a cookie of its own, so it outlasts signing in and signing out."""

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
    """Only this digest is stored, so that a copy of the database holds nobody's seat."""
    secret = request.COOKIES.get(COOKIE) or request.COOKIES.setdefault(f"new_{COOKIE}", secrets.token_urlsafe(24))
    return blake2b(secret.encode(errors="replace"), digest_size=10).hexdigest()


def identify(request: HttpRequest) -> Identity:
    return Identity(device_id(request), request.user.pk or 0)


def ensure_device_cookie(
    view: Callable[Concatenate[Any, P], HttpResponse],
) -> Callable[Concatenate[Any, P], HttpResponse]:
    """For views that may be the first to meet a device."""

    @wraps(view)
    def remembering(request: HttpRequest, /, *args: P.args, **kwargs: P.kwargs) -> HttpResponse:
        request.COOKIES.pop(f"new_{COOKIE}", None)
        response = view(request, *args, **kwargs)
        if secret := request.COOKIES.get(f"new_{COOKIE}"):
            secure = settings.SESSION_COOKIE_SECURE
            response.set_cookie(
                COOKIE, secret, max_age=COOKIE_MAX_AGE_SECONDS, secure=secure, httponly=True, samesite="Lax"
            )
        return response

    return remembering
