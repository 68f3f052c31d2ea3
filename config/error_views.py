"""Django's 400 and 500 handlers, which name the cause in a page or, for the API, in JSON."""

import sys

from django.core.exceptions import DisallowedHost, RequestDataTooBig, TooManyFieldsSent
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from accounts import storage_faults
from decks.api.error_body import error_body, is_api_path


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        cause = _("This server does not answer to that address. If it is yours, set PARLOUR_URL to the address.")
    elif isinstance(exception, RequestDataTooBig | TooManyFieldsSent):
        cause = _("The form held more than the server accepts at once, so nothing was saved.")
    else:
        cause = _("The server could not make sense of what was sent, so nothing was saved.")
    return error_response(request, "400.html", cause, 400)


def server_error(request: HttpRequest) -> HttpResponse:
    error = sys.exception()
    if not (cause := error and storage_faults.cause_of(error)):
        return error_response(request, "500.html", _("The fault is the server’s, and it is in the server’s log."), 500)
    response = error_response(request, "500.html", _(cause), 503)
    response["Retry-After"] = "10"
    return response


def error_response(request: HttpRequest, template: str, cause: str, status: int) -> HttpResponse:
    if is_api_path(request.path):
        return JsonResponse(error_body(status, cause), status=status)
    # Rendered without the request, so that it needs neither the session nor the database, which may have failed.
    return HttpResponse(render_to_string(template, {"cause": cause}), status=status)
