"""Telling a full disk from a database that is away."""

import errno
import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.utils.translation import gettext_noop

FULL_DISK = gettext_noop("The server’s disk is full, so that was not saved. Everything saved before is safe.")
NO_DATABASE = gettext_noop("The server cannot use its database just now. Try again in a moment.")
NEARLY_NO_BYTES = 1024 * 1024


def cause_of(error: BaseException) -> str | None:
    """The untranslated sentence for a fault of the disk or the database, or None for any other error."""
    if is_full_disk(error):
        return FULL_DISK
    return NO_DATABASE if isinstance(error, OperationalError | InterfaceError) else None


def is_full_disk(error: BaseException) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    cause = error.__cause__ or error
    name = getattr(cause, "sqlite_errorname", "")
    # SQLite reports a want of room for its index of the log, or for a new file, as some other fault.
    if name.startswith(("SQLITE_IOERR", "SQLITE_CANTOPEN")):
        return shutil.disk_usage(settings.PARLOUR_DATA).free < NEARLY_NO_BYTES
    return name == "SQLITE_FULL" or getattr(cause, "sqlstate", "") == "53100"


@contextmanager
def skipped_if_disk_is_full() -> Iterator[None]:
    """For a write that a reader did not ask for, such as noting when a token was used."""
    try:
        yield
    except OperationalError as error:
        if not is_full_disk(error):
            raise
