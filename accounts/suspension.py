"""Shutting somebody out, and letting them back in."""

from django.db import transaction

from accounts import sessions
from accounts.models import Invitation, User


@transaction.atomic
def suspend(*, user: User) -> None:
    """Their sessions and tokens end for good: reinstating the account brings none of them back."""
    user.is_active = False
    user.save(update_fields=["is_active"])
    user.tokens.all().delete()
    Invitation.objects.filter(made_by=user).delete()
    sessions.end_all(user=user)


def reinstate(*, user: User) -> None:
    user.is_active = True
    user.save(update_fields=["is_active"])
