"""The errors that operations on decks raise."""

from django.utils.translation import gettext

from decks.pack import PackError


class Refused(Exception):
    """An operation was refused and changed nothing. The message is translated, and safe to show."""

    def __init__(self, message: str, *, field: str = "") -> None:
        super().__init__(message)
        self.field = field


class Stale(Refused):
    """The working copy has changed since the caller read it."""

    def __init__(self) -> None:
        super().__init__(gettext("Somebody changed this deck in the meantime. Look at it again, then retry."))


class HiddenCard(Refused):
    """The card to be changed is black, and the caller is not shown black cards."""

    def __init__(self) -> None:
        super().__init__(gettext("This is now a black card, which is hidden from you, so you cannot change it."))


def explain(error: PackError | Refused) -> str:
    """Return the error's message in the reader's language."""
    return gettext(error.message) % error.params if isinstance(error, PackError) else str(error)
