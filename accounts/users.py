"""Creating accounts, setting roles, and resetting passwords and second factors."""

from allauth.account.adapter import get_adapter
from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from allauth.mfa.models import Authenticator
from django.contrib.admin.models import CHANGE, LogEntry
from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext_noop

from accounts import signals
from accounts.models import Invitation, Role, User
from accounts.notices import notify

ROLE_NOTICES = {
    Role.MEMBER: gettext_noop("You no longer moderate this server."),
    Role.MODERATOR: gettext_noop("You are now a moderator. You can review decks and act on reports."),
    Role.ADMIN: gettext_noop("You are now an admin. You can moderate, invite people and appoint moderators."),
}


@transaction.atomic
def add(*, name: str, password: str | None, role: Role = Role.MEMBER, adult: bool = False) -> User:
    """Create an account. Raises ValidationError for a name that sign-up would refuse."""
    get_adapter().clean_username(name)
    user = User.objects.create_user(name, password=password, is_adult=adult)
    set_role(user=user, role=role)
    return user


def set_role(*, user: User, role: Role) -> None:
    user.is_staff = user.is_superuser = role == Role.ADMIN
    user.is_moderator = role == Role.MODERATOR
    user.save(update_fields=["is_staff", "is_superuser", "is_moderator"])
    if role == Role.ADMIN:
        Invitation.objects.filter(makes_admin=True).delete()
    else:
        Invitation.objects.filter(made_by=user).delete()


@transaction.atomic
def appoint(*, user: User, role: Role, by: User) -> None:
    if role != user.role:
        set_role(user=user, role=role)
        log_admin_action(user, by, f"Changed the role to {role.value}.")
        signals.role_changed.send(User, user=user, by=by)
        notify(user=user, message=ROLE_NOTICES[role])


def reset_path(user: User) -> str:
    """The path of a password reset link. It works once, and stops working if the user signs in first."""
    parts = {"uidb36": user_pk_to_url_str(user), "key": default_token_generator.make_token(user)}
    return reverse("account_reset_password_from_key", kwargs=parts)


@transaction.atomic
def issue_reset(*, user: User, by: User) -> str:
    log_admin_action(user, by, "Issued a password reset link.")
    notify(user=user, message=gettext_noop("%(admin)s made a link that resets your password."), admin=by.username)
    return reset_path(user)


@transaction.atomic
def remove_second_factor(*, user: User, by: User) -> None:
    Authenticator.objects.filter(user=user).delete()
    log_admin_action(user, by, "Turned off two-factor sign-in.")
    message = gettext_noop("%(admin)s turned off your two-factor sign-in.")
    notify(user=user, message=message, url=reverse("accounts:security"), admin=by.username)


def log_admin_action(user: User, by: User, what: str) -> None:
    """Adds to the account's history in the Django admin."""
    LogEntry.objects.log_actions(by.pk, [user], CHANGE, what)
