"""What views know about a request."""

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
    """A form's data. Unlike `request.POST or None`, it takes a post with every box unticked for a post."""
    return request.POST if request.method == "POST" else None
