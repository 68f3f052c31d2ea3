"""Turning Web Push on and off. `static/js/push.js` calls the first two."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.push import keys, subscriptions
from accounts.push.forms import SubscriptionForm
from accounts.request_types import SignedInRequest


@login_required
@never_cache
def subscription(request: SignedInRequest) -> HttpResponse:
    """GET gives what a browser needs to subscribe, and the address that the server has for it. POST subscribes."""
    if not settings.PARLOUR_PUSH:
        raise Http404
    if request.method != "POST":
        own = subscriptions.of_account(request.user).filter(subscriptions.from_browser(request)).first()
        state = JsonResponse({"key": keys.public_key(), "endpoint": own and own.endpoint, "csrf": get_token(request)})
        if own:  # the cookie must last as long as the subscription
            subscriptions.set_cookie(state, request.COOKIES[subscriptions.COOKIE])
        return state
    form = SubscriptionForm(request.POST)
    if not form.is_valid():
        return JsonResponse({"error": next(iter(form.errors.values()))[0]}, status=400)
    response = HttpResponse(status=204)
    subscriptions.set_cookie(response, subscriptions.subscribe(request, user=request.user, **form.cleaned_data))
    return response


@login_required
@require_POST
def stop_here(request: SignedInRequest) -> HttpResponse:
    subscriptions.end_here(request=request)
    response = HttpResponse(status=204)
    response.delete_cookie(subscriptions.COOKIE)
    return response


@login_required
@require_POST
def stop_elsewhere(request: SignedInRequest) -> HttpResponse:
    request.user.push_subscriptions.exclude(subscriptions.from_browser(request)).delete()
    messages.success(request, _("Push is off on your other devices."))
    return redirect("accounts:notifications")
