"""Type annotations for requests, and reading a form's data from one."""

from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest, QueryDict
from django_htmx.middleware import HtmxDetails

from accounts.models import User

Visitor = User | AnonymousUser


class HtmxRequest(HttpRequest):
    htmx: HtmxDetails


class SignedInRequest(HtmxRequest):
    user: User


def form_data(request: HttpRequest) -> QueryDict | None:
    """The data to bind a form to. Unlike `request.POST or None`, an empty POST still binds it."""
    return request.POST if request.method == "POST" else None
