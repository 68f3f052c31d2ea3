"""The form on which a visitor confirms being 18 or over."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from accounts import adult, site_urls


@require_POST
def confirm(request: HttpRequest) -> HttpResponse:
    if adult.is_enabled():
        adult.confirm(request, adult=request.POST.get("adult") == "on")
    return redirect(site_urls.local_path(request.POST.get("next", "")))
