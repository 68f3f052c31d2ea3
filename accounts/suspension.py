"""Shutting somebody out, and letting them back in."""

from django.db import transaction
from django.db.models import F

from accounts.models import User


def end_sessions(*, user: User) -> None:
    User.objects.filter(pk=user.pk).update(session_epoch=F("session_epoch") + 1)
    user.refresh_from_db(fields=["session_epoch"])


@transaction.atomic
def suspend(*, user: User) -> None:
    """Their sessions and tokens end for good: reinstating the account brings none of them back."""
    user.is_active = False
    user.save(update_fields=["is_active"])
    user.tokens.all().delete()
    end_sessions(user=user)


def reinstate(*, user: User) -> None:
    user.is_active = True
    user.save(update_fields=["is_active"])
