from django.utils.translation import gettext

from decks.pack import PackError


class Refused(Exception):
    """A verb turned a request down and changed nothing. The message is translated, and fit to show."""

    def __init__(self, message: str, *, field: str = "") -> None:
        super().__init__(message)
        self.field = field


class Stale(Refused):
    """The working copy is no longer the one that the caller started from."""

    def __init__(self) -> None:
        super().__init__(gettext("Somebody changed this deck in the meantime. Look at it again, then retry."))


def explain(error: PackError | Refused) -> str:
    """The reason, in the reader's language."""
    return gettext(error.message) % error.params if isinstance(error, PackError) else str(error)
