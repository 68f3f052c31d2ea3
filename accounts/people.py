"""Making accounts, and giving them roles."""

from allauth.account.adapter import get_adapter
from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from django.db import transaction
from django.urls import reverse

from accounts.models import User


@transaction.atomic
def add(*, name: str, password: str | None, admin: bool = False, moderator: bool = False, adult: bool = False) -> User:
    """Raises ValidationError for a name that sign-up would refuse."""
    get_adapter().clean_username(name)
    return User.objects.create_user(
        name, password=password, is_staff=admin, is_superuser=admin, is_moderator=moderator, is_adult=adult
    )


def reset_path(user: User) -> str:
    """Where they can choose a password. It works once, and stops working if they sign in first."""
    parts = {"uidb36": user_pk_to_url_str(user), "key": default_token_generator.make_token(user)}
    return reverse("account_reset_password_from_key", kwargs=parts)
