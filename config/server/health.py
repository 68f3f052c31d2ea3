"""Whether this process should be sent visitors."""

from django.core.cache import caches
from django.db import Error
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache

from accounts.models import User
from config.cache import SharedCache


@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    """Games go on without Redis, so its loss is reported but takes no process out of service."""
    parts = {"database": "ok"}
    try:
        User.objects.exists()
    except Error:
        parts["database"] = "down"
    if isinstance(cache := caches["default"], SharedCache):
        parts["redis"] = "ok" if cache.answers() else "down"
    status = "down" if parts["database"] == "down" else "degraded" if "down" in parts.values() else "ok"
    return JsonResponse({"status": status} | parts, status=503 if status == "down" else 200)
