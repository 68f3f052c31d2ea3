"""The JSON body of every API error, whether a view, Django's error handlers or the server's size limit sends it."""

from collections.abc import Iterable
from typing import Any, TypedDict

from decks.pack import tidy

MAX_DETAIL_LENGTH = 500
CLIENT_ERROR_CODES = {
    400: "invalid",
    401: "unauthenticated",
    403: "forbidden",
    404: "not_found",
    405: "method_not_allowed",
    408: "timeout",
    410: "gone",
    412: "stale",
    413: "too_large",
    415: "unsupported_media_type",
    422: "key_reused",
    429: "throttled",
}
ERROR_CODES = CLIENT_ERROR_CODES | {500: "server_error", 503: "unavailable"}


class Problem(TypedDict):
    """One entry of `errors`: what is wrong with a field or a row."""

    field: str | None
    row: int | None
    detail: str


def make_problem(detail: str, *, field: str = "", row: int | None = None) -> Problem:
    # A message may quote the request, whose JSON can hold a lone surrogate that a response cannot encode.
    return {"field": field or None, "row": row, "detail": tidy(detail)[:MAX_DETAIL_LENGTH]}


def error_body(status: int, detail: str, problems: Iterable[Problem] = ()) -> dict[str, Any]:
    return {"code": ERROR_CODES[status], "detail": detail, "errors": list(problems)}


def is_api_path(path: str) -> bool:
    return path.startswith("/api/")
