"""Locks a username or address for a while after a few wrong passwords.

allauth has such a limit too, but counts for each Host header apart, so every port number earns a new set of guesses.
"""

from collections.abc import Mapping

from django.conf import settings
from django.core.cache import cache

from accounts import ratelimit
from accounts.models.token import digest_of

MAX_ATTEMPTS = 5
LOCK_SECONDS = 5 * 60


def login_name(credentials: Mapping[str, str]) -> str:
    return credentials.get("email") or credentials.get("username", "")


def allows_attempt(login: str) -> bool:
    """Counts the attempt before its password is checked, so that guesses sent together all count."""
    return not settings.PARLOUR_RATE_LIMITS or ratelimit.increment(cache_key(login), LOCK_SECONDS) <= MAX_ATTEMPTS


def clear(*logins: str) -> None:
    for login in logins:
        cache.delete(cache_key(login))


def cache_key(login: str) -> str:
    return f"sign-in-attempts:{digest_of(login.lower())}"
