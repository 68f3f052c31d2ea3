"""Suspending and reinstating accounts."""

from django.db import transaction
from django.utils.translation import gettext_noop

from accounts import sessions
from accounts.models import Invitation, User

# They can no longer sign in to read a page, so the notice holds the reason.
NOTICE = gettext_noop("A moderator has suspended your account: %(reason)s")


@transaction.atomic
def suspend(*, user: User) -> None:
    """Deactivate the account and end its sessions. Its API tokens are kept, and refused until it is reinstated."""
    user.is_active = False
    user.save(update_fields=["is_active"])
    Invitation.objects.filter(made_by=user).delete()
    sessions.end_all(user=user)


def reinstate(*, user: User) -> None:
    """Reactivate the account, unless it is being deleted."""
    user.is_active = bool(User.objects.filter(pk=user.pk, deleted_at=None).update(is_active=True))
