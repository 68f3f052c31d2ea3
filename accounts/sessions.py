"""Ending what keeps somebody signed in."""

from copy import copy
from importlib import import_module

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.db import transaction
from django.db.models import F

from accounts.models import User


def end_all(*, user: User) -> None:
    User.objects.filter(pk=user.pk).update(session_epoch=F("session_epoch") + 1)
    user.refresh_from_db(fields=["session_epoch"])
    # A socket checks its session only when it connects. The copy keeps its id should the account be deleted next.
    leaver = copy(user)
    transaction.on_commit(lambda: import_module(settings.ROOM_PROVIDER).drop_sockets(leaver), robust=True)


def delete_expired() -> None:
    SessionStore.clear_expired()
