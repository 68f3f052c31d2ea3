"""Marking messages for translation in modules that do not import Django."""


def gettext_noop(message: str) -> str:
    """Return the message unchanged. `makemessages` collects it, and whoever shows it translates it."""
    return message
