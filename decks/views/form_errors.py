"""Showing refused requests as form errors or messages."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from django import forms
from django.contrib import messages
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from decks.errors import Refused, explain
from decks.pack import PackError


@contextmanager
def errors_on_form(form: forms.BaseForm) -> Iterator[None]:
    """Catches `PackError` and `Refused`, and adds the error to the form, on its field if the form has it."""
    try:
        yield
    except (PackError, Refused) as error:
        form.add_error(error.field if error.field in form.fields else None, explain(error))


@contextmanager
def errors_as_messages(request: HttpRequest) -> Iterator[None]:
    """Catches `PackError` and `Refused`, and shows the error as a message on the next page."""
    try:
        yield
    except (PackError, Refused) as error:
        messages.error(request, explain(error))


def add_conflict_errors(form: forms.BaseForm, theirs: Mapping[str, str]) -> None:
    """Adds an error to each field that somebody else has changed, quoting their text."""
    for name, text in theirs.items():
        message = _("Meanwhile, somebody changed this to “%(text)s”. Save again to replace that with yours.")
        form.add_error(name, message % {"text": text})
