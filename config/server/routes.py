"""Finds the limits of the route that a request is for, from its first line alone."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from django.conf import settings
from django.core.signals import setting_changed
from django.dispatch import receiver
from django.urls import Resolver404, resolve

from accounts.request_limits import Limits, Work, declared_by

# The views that hash a password are allauth's and Django's, so they cannot declare it.
PASSWORD_VIEWS = {
    "account_login",
    "account_signup",
    "account_reauthenticate",
    "account_change_password",
    "account_set_password",
    "account_reset_password_from_key",
    "admin:login",
    "admin:password_change",
}


def path_info(scope: Mapping[str, Any]) -> str:
    path: str = scope["path"]
    return path.removeprefix(scope.get("root_path", ""))


def limits_of(scope: Mapping[str, Any]) -> Limits:
    if scope["path"].startswith(settings.STATIC_URL):
        return Limits(Work.STATIC)
    return limits_at(path_info(scope), scope["method"])


@lru_cache(128)  # Django resolves the path too, and doing it twice would add a tenth to a cached page's cost
def limits_at(path: str, method: str) -> Limits:
    try:
        match = resolve(path)
    except Resolver404:
        return Limits()
    if method == "POST" and match.view_name in PASSWORD_VIEWS:
        return Limits(Work.PASSWORD)
    return declared_by(match.func, method)


@receiver(setting_changed)
def clear(**kwargs: Any) -> None:
    limits_at.cache_clear()
