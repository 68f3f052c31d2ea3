"""Checking the subscription that a browser sends."""

import base64
from contextlib import suppress

from cryptography.hazmat.primitives.asymmetric import ec
from django import forms
from django.utils.translation import gettext as _

from accounts import outgoing
from accounts.push import hosts

POINT_BYTES = 65
AUTH_BYTES = 16


def decoded(text: str, length: int) -> bytes:
    """Decode URL-safe Base64 of this many bytes, or raise ValueError."""
    data = base64.b64decode(text.rstrip("=") + "=" * (-len(text.rstrip("=")) % 4), altchars=b"-_", validate=True)
    if len(data) != length:
        raise ValueError
    return data


class SubscriptionForm(forms.Form):
    endpoint = forms.CharField(max_length=2000)
    public_key = forms.CharField(max_length=100)
    auth_key = forms.CharField(max_length=30)

    def clean_endpoint(self) -> str:
        endpoint: str = self.cleaned_data["endpoint"]
        if hosts.is_allowed(endpoint):
            return endpoint
        if host := outgoing.host_of(endpoint):
            message = _("This server does not send to your browser’s push service, %(host)s. Its operator can add it.")
            raise forms.ValidationError(message % {"host": host})
        raise forms.ValidationError(_("Your browser gave an address for push that is not valid."))

    def clean(self) -> None:
        with suppress(KeyError, ValueError):
            point = decoded(self.cleaned_data["public_key"], POINT_BYTES)
            ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)
            decoded(self.cleaned_data["auth_key"], AUTH_BYTES)
            return
        raise forms.ValidationError(_("Your browser gave keys for push that are not valid."))
