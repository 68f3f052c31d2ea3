"""The route that a page's progress bar polls."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from jobs import queue


@require_safe
@never_cache
def progress(request: HttpRequest, job_id: UUID) -> HttpResponse:
    """Render the bar, or reload the page once the job has ended. Whoever has the id learns only how far it is."""
    job = queue.status(str(job_id))
    if job is None or job.finished:
        return HttpResponse(status=204, content_type="text/plain", headers={"HX-Refresh": "true"})
    return render(request, "jobs/progress.html#bar", {"job": job})
