"""The one rule for who may see black cards."""

from django.conf import settings
from django.http import HttpRequest

from accounts.request_types import Visitor

SESSION_KEY = "adult"


def is_enabled() -> bool:
    return settings.PARLOUR_ADULT


def account_sees_black(user: Visitor) -> bool:
    return is_enabled() and user.is_authenticated and user.is_adult


def sees_black(request: HttpRequest) -> bool:
    """Whether the visitor may see black cards: by their account's setting, or for a guest, by their session's."""
    if request.user.is_authenticated:
        return account_sees_black(request.user)
    return is_enabled() and bool(request.session.get(SESSION_KEY))


def confirm(request: HttpRequest, *, adult: bool) -> None:
    if request.user.is_authenticated:
        request.user.is_adult = adult
        request.user.save(update_fields=["is_adult"])
    else:
        request.session[SESSION_KEY] = adult
