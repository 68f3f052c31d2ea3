"""Restricting a view to moderators."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.views.decorators.cache import never_cache

View = Callable[..., HttpResponse]


def moderators_only(view: View) -> View:
    @wraps(view)
    def guarded(request: Any, **kwargs: Any) -> HttpResponse:
        if not request.user.moderates:
            raise PermissionDenied
        return view(request, **kwargs)

    return never_cache(login_required(guarded))
