"""Ending what keeps somebody signed in."""

from django.contrib.sessions.backends.db import SessionStore
from django.db.models import F

from accounts.models import User


def end_all(*, user: User) -> None:
    User.objects.filter(pk=user.pk).update(session_epoch=F("session_epoch") + 1)
    user.refresh_from_db(fields=["session_epoch"])


def sweep() -> None:
    SessionStore.clear_expired()
