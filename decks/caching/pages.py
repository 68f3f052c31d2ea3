"""Caching whole pages."""

import re
from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, NamedTuple, ParamSpec

from django.conf import settings
from django.contrib.messages import get_messages
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token

from accounts import menu
from decks.caching import results

P = ParamSpec("P")
# Users' text cannot match this, since its quotation marks are escaped.
CSRF_FIELD = re.compile(rb'name="csrfmiddlewaretoken" value="\w+"')
CSRF_TOKEN = re.compile(rb"\b[a-zA-Z0-9]{64}\b")


class Page(NamedTuple):
    headers: dict[str, str]
    parts: list[bytes]  # the body, cut at each CSRF token


def cached_page(
    view: Callable[Concatenate[Any, P], HttpResponse],
) -> Callable[Concatenate[Any, P], HttpResponse]:
    """Decorate a view whose page depends only on the database and on what `page_inputs` lists.

    Visitors share a page. Somebody with an account or a cookie of their own gets their own copy.
    """

    @wraps(view)
    def wrapper(request: HttpRequest, /, *args: P.args, **kwargs: P.kwargs) -> HttpResponse:
        if request.method not in ("GET", "HEAD") or get_messages(request):
            return view(request, *args, **kwargs)
        made: HttpResponse | None = None

        def make() -> Page | None:
            nonlocal made
            made = view(request, *args, **kwargs)
            return as_page(request, made)

        page = results.get_or_make(page_inputs(request), make, keep=lambda page: page is not None)
        if made is not None:
            return made
        assert page is not None
        field = f'name="csrfmiddlewaretoken" value="{get_token(request)}"' if len(page.parts) > 1 else ""
        return HttpResponse(field.encode().join(page.parts), headers=page.headers)

    return wrapper


def page_inputs(request: HttpRequest) -> object:
    """Return all that a cached page may depend on, besides the database, the language and the time zone."""
    user = request.user
    # The language and the zone count as they were resolved, and the session by what it holds.
    ignored = (settings.CSRF_COOKIE_NAME, settings.SESSION_COOKIE_NAME, settings.LANGUAGE_COOKIE_NAME)
    return (
        request.build_absolute_uri(),
        sorted(cookie for cookie in request.COOKIES.items() if cookie[0] not in ignored),
        sorted(header for header in request.META.items() if header[0].startswith("HTTP_HX_")),
        dict(request.session.items()),
        user.is_authenticated and [getattr(user, field.attname) for field in user._meta.concrete_fields],
        menu.counts(request),
    )


def as_page(request: HttpRequest, response: HttpResponse) -> Page | None:
    """Return the page to keep, or None if the view did more than make one, or it cannot be given to others."""
    had_effects = response.cookies or request.session.modified or get_messages(request)
    if response.status_code != 200 or response.streaming or had_effects:
        return None
    parts = CSRF_FIELD.split(response.content)
    # A token anywhere but in a form's field would not be replaced with the next reader's own.
    return None if any(map(CSRF_TOKEN.search, parts)) else Page(dict(response.headers), parts)


def holds_no_secrets(
    view: Callable[Concatenate[Any, P], HttpResponse],
) -> Callable[Concatenate[Any, P], HttpResponse]:
    """Let a `never_cache` view's pages be compressed. Without this, they are taken to hold a secret."""

    @wraps(view)
    def wrapper(request: HttpRequest, /, *args: P.args, **kwargs: P.kwargs) -> HttpResponse:
        response = view(request, *args, **kwargs)
        response.holds_no_secrets = True  # type: ignore[attr-defined]
        return response

    return wrapper
