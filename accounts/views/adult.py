from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from accounts import adult


@require_POST
def confirm(request: HttpRequest) -> HttpResponse:
    if adult.offered():
        adult.confirm(request, adult=request.POST.get("adult") == "on")
    back = request.POST.get("next", "")
    safe = back.startswith("/") and back.isprintable() and url_has_allowed_host_and_scheme(back, allowed_hosts=None)
    return redirect(back if safe else "/")
