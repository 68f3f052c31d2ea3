"""A log formatter that removes secrets and users' text, so that a log can be pasted into a bug report."""

import copy
import logging
import re
import traceback
from typing import Any

from django.core.exceptions import ImproperlyConfigured
from django.db import InterfaceError, OperationalError
from django.template import TemplateDoesNotExist, TemplateSyntaxError

# These errors describe code and machines. Any other error may quote its input, as a KeyError or a refused row does.
SAFE_ERRORS = (
    AttributeError,
    ImportError,
    ImproperlyConfigured,
    InterfaceError,
    NameError,
    OperationalError,
    OSError,
    TemplateDoesNotExist,
    TemplateSyntaxError,
)
CREDENTIALS = re.compile(r"(?<=parlour_)[0-9a-f]{48}|(?<=Bearer )\S+|(?<=://)[^/\s@]+(?=@)")


class RedactingFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        record = copy.copy(record)
        record.exc_text = None  # another handler may have left its own, fuller, text there
        if request := getattr(record, "request", None):
            # An address may be a secret itself: an invitation, a password reset, a deck shared by link, a room.
            match = getattr(request, "resolver_match", None)
            route = f"/{match.route}" if match else "an address"
            record.msg, record.args = "%s for %s %s", (getattr(record, "status_code", "Error"), request.method, route)
            if record.name.startswith("django.security"):
                record.exc_info = None  # the logger's name says it all
        return CREDENTIALS.sub("[hidden]", super().format(record))

    def formatException(self, exc_info: Any) -> str:
        return "\n\nIt led to:\n".join(reversed([format_redacted(error) for error in exception_chain(exc_info[1])]))


def exception_chain(error: BaseException | None) -> list[BaseException]:
    chain: list[BaseException] = []
    while error is not None and error not in chain:
        chain.append(error)
        first = error.exceptions[0] if isinstance(error, BaseExceptionGroup) else None
        error = first or error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    return chain


def format_redacted(error: BaseException) -> str:
    words = str(error).partition("\n")[0] if isinstance(error, SAFE_ERRORS) else "[shown with PARLOUR_LOG=full]"
    frames = "".join(traceback.format_tb(error.__traceback__))
    return f"Traceback (most recent call last):\n{frames}{type(error).__qualname__}: {words}"
