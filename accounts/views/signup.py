"""Invitation links, and allauth's pages that depend on whether mail is set up."""

from allauth.account import views as allauth
from allauth.mfa.totp.views import ActivateTOTPView
from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from accounts import invitations, users
from accounts.forms import ActivateTOTPForm
from accounts.models import Invitation, Role

activate_totp = ActivateTOTPView.as_view(form_class=ActivateTOTPForm)


@never_cache
def invitation(request: HttpRequest, secret: str) -> HttpResponse:
    return accept_invitation(request, invitations.find(secret))


@never_cache
def held_invitation(request: HttpRequest) -> HttpResponse:
    """Continue with the session's admin invitation, for somebody who signed in instead of signing up."""
    return accept_invitation(request, invitations.from_session(request))


def accept_invitation(request: HttpRequest, found: Invitation | None) -> HttpResponse:
    if found is None:
        return render(request, "accounts/invitation_gone.html", status=404)
    if not request.user.is_authenticated:
        invitations.save_in_session(request, found)
        return redirect("account_signup")
    if not found.makes_admin:
        messages.info(request, _("You have an account already, so you do not need this invitation."))
        return redirect("/")
    if request.method != "POST":
        return render(request, "accounts/become_admin.html")
    with transaction.atomic():
        if invitations.use_one_place(found):
            users.set_role(user=request.user, role=Role.ADMIN)
    return redirect("accounts:people")


def reset_password(request: HttpRequest) -> HttpResponse:
    if not settings.PARLOUR_MAIL:
        return render(request, "accounts/ask_an_admin.html")
    response: HttpResponse = allauth.password_reset(request)
    return response


def email(request: HttpRequest) -> HttpResponse:
    if not settings.PARLOUR_MAIL:
        raise Http404
    response: HttpResponse = allauth.email(request)
    return response
