"""Visiting every route that the URL configuration has."""

import copy
import io
import itertools
import subprocess
import zipfile
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache as memoize
from unittest import mock

from django.db import transaction
from django.http import QueryDict
from django.urls import URLResolver, get_resolver
from django.utils.regex_helper import normalize

from tests.support import programs

visits = itertools.count()


@dataclass(frozen=True)
class Route:
    name: str  # with its namespace
    template: str
    parameters: tuple[str, ...]

    def addresses(self, values):
        """Returns every URL of this route. `values` has a list for each parameter, by name or by `(route, name)`."""
        tried = [values.get((self.name, name)) or values.get(name) for name in self.parameters]
        assert all(tried), f"Give the walk a value for each of {self.parameters}, so that it can visit {self.template}"
        return [self.template % dict(zip(self.parameters, each, strict=True)) for each in itertools.product(*tried)]


def routes(patterns=None, template="/", parameters=(), namespace=""):
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        text, names = normalize(entry.pattern.regex.pattern)[-1]
        if isinstance(entry, URLResolver):
            inner = f"{namespace}{entry.namespace}:" if entry.namespace else namespace
            yield from routes(entry.url_patterns, template + text, (*parameters, *names), inner)
        else:
            yield Route(namespace + (entry.name or ""), template + text, (*parameters, *names))


@contextmanager
def record_query_fields():
    """Records the query parameters that views read, so that a test can discover each route's options."""
    names = set()

    def noting(method):
        def noted(self, name, *args, **kwargs):
            names.add(name)
            return method(self, name, *args, **kwargs)

        return noted

    spies = {name: noting(getattr(QueryDict, name)) for name in ("__getitem__", "__contains__", "getlist")}
    with mock.patch.multiple(QueryDict, **spies):
        yield names


def get_uncached(client, address):
    """Asks with a query that no cache has seen, so that the view really reads its parameters."""
    return client.get(address, {"visit": next(visits)})


@contextmanager
def rolled_back(client):
    """Restores the database and the client's cookies when the block ends."""
    cookies = copy.deepcopy(client.cookies)
    with transaction.atomic():
        yield
        transaction.set_rollback(True)
    client.cookies = cookies


def body_of(response):
    if not hasattr(response, "body"):
        response.body = response.getvalue()
    return response.body


@memoize
def pdf_text(data):
    command = [programs.find("pdftotext"), "-raw", "-", "-"]
    return subprocess.run(command, input=data, capture_output=True, check=True).stdout.decode()


def extract_text(data):
    if data.startswith(b"%PDF"):
        return pdf_text(data)
    if data.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return "\n".join(name + extract_text(archive.read(name)) for name in archive.namelist())
    return data.decode(errors="replace")


def response_text(response):
    """Returns a response's headers and body, with the text of archives, workbooks and PDFs extracted."""
    return f"{dict(response.headers)}\n{extract_text(body_of(response))}"
