"""Ending a user's sessions, and deleting expired ones."""

from copy import copy

from django.contrib.sessions.backends.db import SessionStore
from django.db import transaction
from django.db.models import F

from accounts import signals
from accounts.models import User


def end_all(*, user: User) -> None:
    User.objects.filter(pk=user.pk).update(session_epoch=F("session_epoch") + 1)
    user.refresh_from_db(fields=["session_epoch"])
    # A socket checks its session only when it connects. Deleting a user clears its id, so send a copy.
    leaver = copy(user)
    transaction.on_commit(lambda: signals.sessions_ended.send(User, user=leaver), robust=True)


def delete_expired() -> None:
    SessionStore.clear_expired()
