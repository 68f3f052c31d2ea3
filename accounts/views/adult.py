from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from accounts import adult, links


@require_POST
def confirm(request: HttpRequest) -> HttpResponse:
    if adult.offered():
        adult.confirm(request, adult=request.POST.get("adult") == "on")
    return redirect(links.local_path(request.POST.get("next", "")))
