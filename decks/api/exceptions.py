"""Turning exceptions into API error responses."""

from collections.abc import Iterator
from typing import Any

from django.core.exceptions import PermissionDenied, RequestDataTooBig
from django.http import Http404
from django.utils.translation import gettext as _
from rest_framework import exceptions
from rest_framework.response import Response
from rest_framework.settings import api_settings

from decks.api.error_body import Problem, error_body, make_problem
from decks.errors import Refused, Stale, explain
from decks.pack import PackError
from decks.transfer.file_response import TooManyPrints


class APIError(exceptions.APIException):
    def __init__(self, status: int, detail: str, problems: list[Problem] | None = None) -> None:
        super().__init__(detail)
        self.status_code, self.problems = status, problems or []


def flatten_errors(detail: Any, field: str = "") -> Iterator[Problem]:
    """Yields each message in DRF's nested validation errors, under its top-level field."""
    if isinstance(detail, dict):
        for name, inner in detail.items():
            yield from flatten_errors(inner, field or ("" if name == api_settings.NON_FIELD_ERRORS_KEY else name))
    elif isinstance(detail, list):
        for inner in detail:
            yield from flatten_errors(inner, field)
    else:
        yield make_problem(str(detail), field=field)


def validation_error(problems: list[Problem]) -> APIError:
    first = problems[0]
    return APIError(400, f"{first['field']}: {first['detail']}" if first["field"] else first["detail"], problems)


def as_api_error(error: Exception, view: Any) -> Exception:
    """The API's equivalent of one of our own or Django's exceptions. Any other is returned unchanged."""
    match error:
        case Stale():
            return APIError(412, str(error))
        case Refused() | PackError():
            return validation_error([make_problem(explain(error), field=error.field)])
        case exceptions.ValidationError():
            return validation_error(list(flatten_errors(error.detail)))
        case TooManyPrints():
            return exceptions.Throttled(error.seconds)
        case RequestDataTooBig():
            return APIError(413, _("The request is larger than 16 MB, so nothing was saved."))
        case Http404():
            return APIError(404, str(view.not_found_message))
        case PermissionDenied():
            return APIError(403, str(view.forbidden_message))
    return error


def exception_handler(error: Exception, context: dict[str, Any]) -> Response | None:
    error = as_api_error(error, context["view"])
    if not isinstance(error, exceptions.APIException):
        return None
    headers = {}
    if error.status_code == 401:
        headers["WWW-Authenticate"] = "Bearer"
    if error.status_code == 503:
        headers["Retry-After"] = "10"
    if wait := getattr(error, "wait", None):
        headers["Retry-After"] = str(wait)
    body = error_body(error.status_code, str(error.detail), getattr(error, "problems", ()))
    return Response(body, status=error.status_code, headers=headers)
