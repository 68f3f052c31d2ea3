"""New accounts that cannot sign in until their email address is confirmed."""

from allauth.account.models import EmailAddress
from allauth.account.utils import has_verified_email
from django.conf import settings
from django.db import transaction

from accounts.models import User


def must_confirm(user: User) -> bool:
    """Whether signing in needs a confirmed address.

    Only a first sign-in does, and never an admin's, so turning mail on locks nobody out.
    """
    exempt = user.last_login or user.is_superuser or not user.email
    return settings.PARLOUR_MAIL and not exempt and not has_verified_email(user)


def has_username(name: str) -> bool:
    user = User.objects.filter(username__iexact=name, is_active=True).first()
    return user is not None and must_confirm(user)


@transaction.atomic
def set_address(*, user: User, email: str) -> EmailAddress:
    """Replace the account's address. Links that were sent to the old one stop working."""
    user.email = email
    user.save(update_fields=["email"])
    EmailAddress.objects.filter(user=user).exclude(email=email).delete()
    return EmailAddress.objects.get_or_create(user=user, email=email, defaults={"primary": True})[0]
