"""Confirming an email address, and correcting one that was mistyped at sign-up."""

from allauth.account import views as allauth
from allauth.account.stages import EmailVerificationStage, LoginStageController
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from accounts import ratelimit, unconfirmed
from accounts.forms import AddressForm
from accounts.request_types import form_data


@never_cache
def waiting(request: HttpRequest) -> HttpResponse:
    """The page that waits for confirmation. Only a browser that just signed up or in can change the address."""
    if request.user.is_authenticated:
        return redirect("/")
    stage = LoginStageController.enter(request, EmailVerificationStage.key)
    # A sign-up with another account's address makes no account, and gets the same page.
    user = stage and stage.login.user
    if stage is None or (user and not unconfirmed.must_confirm(user)):
        messages.info(request, _("Sign in to carry on, or to get a new link."))
        return redirect("account_login")
    address = user.email if user else stage.login.email
    if request.method == "POST" and (seconds := ratelimit.hit("signups", ratelimit.client_address(request))):
        return ratelimit.too_many_requests(request, seconds)
    if request.method == "POST" and user is None:
        messages.info(request, _("Sign up again, with the address that you meant."))
        return redirect("account_signup")
    form = AddressForm(form_data(request), initial={"email": address})
    if form.is_valid():
        unconfirmed.set_address(user=user, email=form.cleaned_data["email"]).send_confirmation(request, signup=True)
        messages.success(request, _("A new link is on its way."))
        return redirect("account_email_verification_sent")
    return render(request, "account/verification_sent.html", {"form": form, "address": address})


def confirm(request: HttpRequest, key: str) -> HttpResponse:
    """Confirm an address, and explain a used link, which allauth would answer with a bare 404."""
    try:
        response: HttpResponse = allauth.confirm_email(request, key=key)
    except Http404:
        return render(request, "account/email_confirm.html", status=404)
    return response
