"""The health check for load balancers."""

from django.core.cache import caches
from django.db import Error
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache

from accounts.models import User
from accounts.request_limits import Limits, Work
from config.cache import SharedCache


@Limits(work=Work.PROBE)
@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    """Report the database and Redis. Games go on without Redis, so its loss is reported but still answers 200."""
    parts = {"database": "ok"}
    try:
        User.objects.exists()
    except Error:
        parts["database"] = "down"
    if isinstance(cache := caches["default"], SharedCache):
        parts["redis"] = "ok" if cache.answers() else "down"
    status = "down" if parts["database"] == "down" else "degraded" if "down" in parts.values() else "ok"
    return JsonResponse({"status": status} | parts, status=503 if status == "down" else 200)
