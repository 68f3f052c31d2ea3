"""The error that ends a command with a message and exit status 1."""


class CommandError(Exception):
    """Refused input. The message goes to standard error, and the exit status is 1."""
