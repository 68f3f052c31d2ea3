"""Forms for signing in and up, the profile, invitations and deleting an account."""

from typing import Any

from allauth.account import forms as allauth
from allauth.account.adapter import get_adapter
from allauth.core import context, ratelimit
from allauth.mfa.totp import forms as totp
from django import forms
from django.conf import settings
from django.http import HttpRequest, QueryDict
from django.utils.translation import gettext_lazy as _

from accounts import adult, invitations, unconfirmed, usernames
from accounts import ratelimit as account_ratelimit
from accounts.models import User


class LoginForm(allauth.LoginForm):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["login"].widget.attrs |= {"autofocus": True, "autocapitalize": "none"}
        self.fields["login"].label = _("Username or email address") if settings.PARLOUR_MAIL else _("Username")
        self.fields["password"].help_text = ""


class SignupForm(allauth.SignupForm):  # type: ignore[misc]
    field_order = ["username", "email", "password1"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].widget.attrs |= {"autofocus": True, "autocapitalize": "none"}
        self.fields["username"].help_text = _("Your decks are credited to this name.")
        self.fields["password1"].help_text = _("At least 8 characters. A few unrelated words make a good one.")
        self.unconfirmed_account: User | None = None
        if "email" in self.fields and (invitation := invitations.from_session(context.request)):
            self.initial["email"] = self.initial.get("email") or invitation.email

    def clean_username(self) -> str:
        """Allow signing up again with the same username and password, for somebody who mistyped their address."""
        name: str = self.cleaned_data["username"]
        if not unconfirmed.has_username(name):
            return str(super().clean_username())
        password = self.data.get("password1", "")
        self.unconfirmed_account = get_adapter().authenticate(context.request, username=name, password=password)
        if self.unconfirmed_account is None:
            raise forms.ValidationError(
                _("This username is taken. If you took it and got no email, give the same password as you did then.")
            )
        return name

    def try_save(self, request: HttpRequest) -> Any:
        if self.unconfirmed_account is None:
            return super().try_save(request)
        if seconds := account_ratelimit.hit("signups", account_ratelimit.client_address(request)):
            return None, account_ratelimit.too_many_requests(request, seconds)
        unconfirmed.set_address(user=self.unconfirmed_account, email=self.cleaned_data["email"])
        return self.unconfirmed_account, None


class AddressForm(forms.Form):
    """Where to send a new account's confirmation link."""

    email = forms.EmailField(
        label=_("Email address"), max_length=254, widget=forms.EmailInput({"autocomplete": "email"})
    )

    def clean_email(self) -> str:
        email: str = self.cleaned_data["email"].lower()
        if not ratelimit.consume(context.request, action="confirm_email", key=email):
            raise forms.ValidationError(_("A link was sent to this address a moment ago. Give it a few minutes."))
        return email


class ActivateTOTPForm(totp.ActivateTOTPForm):  # type: ignore[misc]
    """Keeps the session's key when the page is reloaded, as a phone may do while its owner is in the other app."""

    def __init__(self, data: QueryDict | None = None, **kwargs: Any) -> None:
        # allauth makes a new key for every form that is not bound.
        super().__init__(data or {}, **kwargs)
        self.is_bound = data is not None


class ProfileForm(forms.ModelForm[User]):
    class Meta:
        model = User
        fields = ["display_name", "is_adult"]
        widgets = {"display_name": forms.TextInput({"dir": "auto", "autocomplete": "nickname"})}
        help_texts = {
            "display_name": _("What you are called at the table. Leave it empty to go by your username."),
            "is_adult": _("Shows black cards, which are for adults, in decks and downloads."),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not adult.is_enabled():
            del self.fields["is_adult"]

    def clean_display_name(self) -> str:
        return usernames.clean_display_name(self.cleaned_data["display_name"])


class DeletionForm(forms.Form):
    """Asks for the username of the account to delete, and for the password of whoever deletes it, if they have one."""

    username = forms.CharField(widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "none"}))
    password = forms.CharField(
        label=_("Your password"), widget=forms.PasswordInput({"autocomplete": "current-password"})
    )

    def __init__(self, *args: Any, person: User, by: User) -> None:
        super().__init__(*args)
        self.person, self.by = person, by
        self.fields["username"].label = _("Type “%(username)s” to confirm") % {"username": person.username}
        if not by.has_usable_password():
            del self.fields["password"]

    def clean_username(self) -> str:
        if self.cleaned_data["username"].lower() != self.person.username.lower():
            raise forms.ValidationError(_("That is not this account’s username."))
        return self.person.username

    def clean_password(self) -> str:
        if not get_adapter().reauthenticate(self.by, self.cleaned_data["password"]):
            raise forms.ValidationError(_("That is not your password."))
        return ""
