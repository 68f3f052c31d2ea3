"""Adapters that customise allauth's sign-up, sign-in and mail."""

from typing import Any
from urllib.parse import urlsplit

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.app_settings import EmailVerificationMethod
from allauth.account.stages import EmailVerificationStage
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from django.conf import settings
from django.contrib import messages
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts import (
    adult,
    invitations,
    languages,
    lockout,
    mail,
    preferences,
    ratelimit,
    site_urls,
    suspension,
    unconfirmed,
    users,
)
from accounts.branding import reading
from accounts.models import Role, User


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    # Signing up

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return settings.PARLOUR_SIGNUP_OPEN or invitations.from_session(request) is not None

    def save_user(self, request: HttpRequest, user: User, form: Any, commit: bool = True) -> User:
        if seconds := ratelimit.hit("signups", ratelimit.client_address(request)):
            raise ImmediateHttpResponse(ratelimit.too_many_requests(request, seconds))
        # Hashing the password takes a while, so it is done before the transaction holds up other writers.
        super().save_user(request, user, form, commit=False)
        user.is_adult = adult.sees_black(request)
        vouched_for = hasattr(form, "sociallogin") and settings.PARLOUR_OIDC_SIGNUP_OPEN
        try:
            self.admit(request, user, uninvited=settings.PARLOUR_SIGNUP_OPEN or vouched_for)
        except IntegrityError as error:
            messages.error(request, _("That username was taken a moment ago. If that was you, sign in."))
            raise ImmediateHttpResponse(redirect("account_login")) from error
        return user

    @transaction.atomic
    def admit(self, request: HttpRequest, user: User, *, uninvited: bool) -> None:
        invitation = invitations.from_session(request)
        if invitation and not invitations.use_one_place(invitation):
            invitation = None
        if not (invitation or uninvited):
            raise ImmediateHttpResponse(render(request, "account/signup_closed.html", status=403))
        user.save()
        if invitation and invitation.makes_admin:
            users.set_role(user=user, role=Role.ADMIN)
        request.session.pop(invitations.SESSION_KEY, None)

    # Signing in

    def get_client_ip(self, request: HttpRequest) -> str:
        return ratelimit.client_address(request)

    def pre_authenticate(self, request: HttpRequest, **credentials: str) -> None:
        super().pre_authenticate(request, **credentials)
        if not lockout.allows_attempt(lockout.login_name(credentials)):
            raise self.validation_error("too_many_login_attempts")

    def authenticate(self, request: HttpRequest, **credentials: str) -> User | None:
        user: User | None = super().authenticate(request, **credentials)
        if user:
            lockout.clear(lockout.login_name(credentials))
        return user

    def set_password(self, user: User, password: str) -> None:
        super().set_password(user, password)
        lockout.clear(user.username, user.email)

    def get_login_stages(self) -> list[str]:
        ours = {"allauth.account.stages.EmailVerificationStage": "accounts.adapters.NewcomerVerificationStage"}
        return [ours.get(stage, stage) for stage in super().get_login_stages()]

    def login(self, request: HttpRequest, user: User) -> None:
        super().login(request, user)
        languages.choose_at_sign_in(request, user)
        preferences.remember_browser(request, user)

    def post_login(self, request: HttpRequest, user: User, **kwargs: Any) -> HttpResponse:
        if (invitation := invitations.from_session(request)) and invitation.makes_admin:
            kwargs["redirect_url"] = reverse("accounts:held_invitation")
        response: HttpResponse = super().post_login(request, user, **kwargs)
        languages.set_cookie_if_needed(request, response)
        return response

    def respond_user_inactive(self, request: HttpRequest, user: User) -> HttpResponse:
        """Show a suspended user the reason. They gave the right password, and have no other way to read the notice."""
        notice = user.notices.filter(message=suspension.NOTICE).first()
        return render(request, "account/account_inactive.html", {"notice": notice}, status=403)

    def is_reauthentication_required(self, **kwargs: Any) -> bool:
        """False for an account that only uses the identity provider, since it has no password to ask for."""
        return bool(
            super().is_reauthentication_required(**kwargs) and self.get_reauthentication_methods(self.request.user)
        )

    # Mail

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        if settings.PARLOUR_MAIL:
            site = {"name": reading.current().name, "domain": urlsplit(site_urls.public_url(self.request, "/")).netloc}
            message = self.render_mail(template_prefix, email, {"email": email} | context | {"current_site": site})
            mail.send_on_commit(message, context.get("user"))

    def format_email_subject(self, subject: str) -> str:
        return mail.subject(subject)

    def get_from_email(self) -> str:
        return mail.sender()

    def get_reset_password_from_key_url(self, key: str) -> str:
        return site_urls.public_url(self.request, urlsplit(super().get_reset_password_from_key_url(key)).path)

    def get_email_confirmation_url(self, request: HttpRequest, emailconfirmation: Any) -> str:
        return site_urls.public_url(
            request, urlsplit(super().get_email_confirmation_url(request, emailconfirmation)).path
        )


class NewcomerVerificationStage(EmailVerificationStage):  # type: ignore[misc]
    """Requires a confirmed address only of the accounts for which `unconfirmed.must_confirm` is true."""

    def handle(self) -> Any:
        user = self.login.user
        if settings.PARLOUR_MAIL and user and not unconfirmed.must_confirm(user):
            # This still sends the link at sign-up, which is how the first admin gets theirs.
            self.login.email_verification = EmailVerificationMethod.OPTIONAL
        return super().handle()


class TwoFactorAdapter(DefaultMFAAdapter):  # type: ignore[misc]
    def get_totp_issuer(self) -> str:
        return reading.current().name.replace(":", "")  # an authenticator app divides its label at a colon


class ProviderAdapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest, sociallogin: Any) -> bool:
        return settings.PARLOUR_OIDC_SIGNUP_OPEN or bool(super().is_open_for_signup(request, sociallogin))
