"""Signing in through the OpenID Connect provider."""

import logging
from collections.abc import Callable

from allauth.socialaccount.providers.openid_connect import views as allauth
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path

log = logging.getLogger(__name__)


def call_provider(view: Callable[..., HttpResponse], request: HttpRequest) -> HttpResponse:
    try:
        return view(request, provider_id="sso")
    except (OSError, KeyError) as error:
        log.error("The provider at PARLOUR_OIDC_URL gave no usable answer (%s).", type(error).__name__)
        return render(request, "socialaccount/authentication_error.html", status=502)


def login(request: HttpRequest) -> HttpResponse:
    """Redirect to the provider by way of a page of ours.

    Browsers check each redirect after a form against the policy's form-action, and a provider may use any hosts.
    """
    response = call_provider(allauth.login, request)
    if request.method == "POST" and response.status_code == 302:
        return render(request, "accounts/to_provider.html", {"target": response["Location"]})
    return response


def callback(request: HttpRequest) -> HttpResponse:
    return call_provider(allauth.callback, request)


urlpatterns = [path("login/", login), path("login/callback/", callback)]
