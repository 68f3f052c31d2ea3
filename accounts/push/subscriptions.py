"""Starting and ending a browser's subscription. A cookie tells the server which subscription is a browser's own."""

import secrets
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse

from accounts.models import PushSubscription, User
from accounts.models.token import digest_of

COOKIE = "parlour_push"
COOKIE_SECONDS = 400 * 24 * 3600  # the most that browsers allow
MAX_PER_ACCOUNT = 10


def session_digest(user: User) -> str:
    return digest_of(user.get_session_auth_hash())


def of_account(user: User) -> QuerySet[PushSubscription]:
    """Return the subscriptions of the browsers that have not been signed out from elsewhere."""
    return user.push_subscriptions.filter(session_digest=session_digest(user))


def from_browser(request: HttpRequest) -> Q:
    """Match the subscription that this browser made, for whichever account."""
    return Q(cookie_digest=digest_of(request.COOKIES[COOKIE])) if COOKIE in request.COOKIES else Q(pk__in=[])


@transaction.atomic
def subscribe(request: HttpRequest, *, user: User, endpoint: str, public_key: str, auth_key: str) -> str:
    """Replace this browser's subscription, and return the value for its cookie."""
    cookie = secrets.token_urlsafe(24)
    PushSubscription.objects.filter(from_browser(request)).exclude(endpoint=endpoint).delete()
    fields = {"public_key": public_key, "auth_key": auth_key, "session_digest": session_digest(user)}
    PushSubscription.objects.update_or_create(
        endpoint=endpoint, defaults={"user": user, "cookie_digest": digest_of(cookie), **fields}
    )
    newest = list(of_account(user).order_by("-pk").values_list("pk", flat=True)[:MAX_PER_ACCOUNT])
    user.push_subscriptions.exclude(pk__in=newest).exclude(endpoint=endpoint).delete()
    return cookie


def set_cookie(response: HttpResponse, value: str) -> None:
    secure = settings.SESSION_COOKIE_SECURE
    response.set_cookie(COOKIE, value, max_age=COOKIE_SECONDS, secure=secure, httponly=True, samesite="Lax")


def end_here(*, request: HttpRequest, **kwargs: Any) -> None:
    """End this browser's subscription. It receives `user_logged_out`."""
    PushSubscription.objects.filter(from_browser(request)).delete()


def end_if_another_accounts(*, request: HttpRequest, user: User, **kwargs: Any) -> None:
    """Receives `user_logged_in`, since the last account's session may have expired with no signing out."""
    PushSubscription.objects.filter(from_browser(request)).exclude(user=user).delete()


def keep_here(*, request: HttpRequest, user: User, **kwargs: Any) -> None:
    """Keep this browser's subscription as its session is kept, when the account's other sessions end."""
    user.push_subscriptions.filter(from_browser(request)).update(session_digest=session_digest(user))
