from typing import Any

from allauth.account import forms as allauth
from django.utils.translation import gettext as _


class LoginForm(allauth.LoginForm):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["login"].widget.attrs |= {"autofocus": True, "autocapitalize": "none"}
        self.fields["password"].help_text = ""
        for field in self.fields.values():
            field.widget.attrs.pop("placeholder", None)


class SignupForm(allauth.SignupForm):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].widget.attrs |= {"autofocus": True, "autocapitalize": "none"}
        self.fields["username"].help_text = _("Your decks are credited to this name.")
        self.fields["password1"].help_text = _("At least 8 characters. A few unrelated words make a good one.")
        for field in self.fields.values():
            field.widget.attrs.pop("placeholder", None)
