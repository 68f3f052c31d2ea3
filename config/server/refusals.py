"""The answers to requests that never reach a view: a page in the reader's language, or the API's JSON."""

import functools
import json
import logging

from django.template.loader import render_to_string
from django.utils import translation
from django.utils.translation import gettext, gettext_noop

from accounts import storage_faults
from accounts.branding import reading
from config.server.types import Message, Send
from config.server.wsgi_environ import request_without_body
from decks.api.error_body import error_body, is_api_path

RETRY_AFTER_SECONDS = 10
HEADINGS = {
    403: gettext_noop("Sign in first"),
    408: gettext_noop("That did not all arrive"),
    413: gettext_noop("That is too large"),
    503: gettext_noop("Try again in a moment"),
}

log = logging.getLogger(__name__)


async def busy(scope: Message, send: Send) -> None:
    await refuse(scope, send, 503, gettext_noop("The server is busy, so nothing was done. Try again in a few seconds."))


async def stalled(scope: Message, send: Send) -> None:
    await refuse(scope, send, 408, gettext_noop("The request stopped arriving, so nothing was saved. Send it again."))


async def too_large(scope: Message, send: Send, limit: int) -> None:
    if limit >> 20:
        cause, size = gettext_noop("The request is larger than %(size)d MB, so nothing was saved."), limit >> 20
    else:
        cause, size = gettext_noop("The request is larger than %(size)d KB, so nothing was saved."), limit >> 10
    await refuse(scope, send, 413, cause, size=size)


async def too_many_escapes(scope: Message, send: Send) -> None:
    await refuse(
        scope, send, 413, gettext_noop("The form held more than the server accepts at once, so nothing was saved.")
    )


async def unknown_caller(scope: Message, send: Send) -> None:
    if is_api_path(scope["path"]):
        cause = gettext_noop("This needs a token that works. Send it as “Authorization: Bearer TOKEN”.")
        await refuse(scope, send, 401, cause)
    else:
        cause = gettext_noop("You are not signed in, so nothing was saved. Sign in, and send it again.")
        await refuse(scope, send, 403, cause)


async def failed(scope: Message, send: Send, error: Exception) -> None:
    """Answer for a fault of the disk or the database. Any other error is raised again."""
    if not (cause := storage_faults.cause_of(error)):
        raise error
    log.error("A request was refused. %s", cause)
    await refuse(scope, send, 503, cause)


async def refuse(scope: Message, send: Send, status: int, cause: str, *, size: int = 0) -> None:
    api = is_api_path(scope["path"])
    language = translation.get_language_from_request(request_without_body(scope))
    body = render(status, cause, size, api, language, reading.latest)
    headers = {
        "content-type": "application/json" if api else "text/html; charset=utf-8",
        "content-length": str(len(body)),
        "cache-control": "no-store",
        "x-content-type-options": "nosniff",
        "x-frame-options": "DENY",
    }
    if api:
        headers |= {"access-control-allow-origin": "*", "access-control-expose-headers": "Retry-After"}
    headers |= {
        401: {"www-authenticate": "Bearer"},
        408: {"connection": "close"},
        503: {"retry-after": str(RETRY_AFTER_SECONDS)},
    }.get(status, {})
    encoded = [(name.encode(), value.encode()) for name, value in headers.items()]
    await send({"type": "http.response.start", "status": status, "headers": encoded})
    await send({"type": "http.response.body", "body": body})


@functools.lru_cache(maxsize=256)
def render(status: int, cause: str, size: int, api: bool, language: str, branding: reading.Branding) -> bytes:
    """Render a refusal once for each `branding`, since it is sent from the event loop when time is shortest."""
    with translation.override(language):
        text = gettext(cause) % {"size": size}
        if api:
            return json.dumps(error_body(status, text)).encode()
        context = {"heading": gettext(HEADINGS[status]), "cause": text, "sign_in": status == 403}
        return render_to_string("refused.html", context).encode()
