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


@dataclass(frozen=True)
class Route:
    name: str  # with its namespace
    template: str
    parameters: tuple[str, ...]

    def addresses(self, values):
        """`values` lists what to try for each parameter, by its name or by `(route name, its name)`."""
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
    """The names that views look for in a query, so that the walk learns each route's options from the route."""
    names = set()

    def noting(method):
        def noted(self, name, *args, **kwargs):
            names.add(name)
            return method(self, name, *args, **kwargs)

        return noted

    spies = {name: noting(getattr(QueryDict, name)) for name in ("__getitem__", "__contains__", "getlist")}
    with mock.patch.multiple(QueryDict, **spies):
        yield names


@contextmanager
def rolled_back(client):
    """Whatever is posted inside leaves the site, and this browser, as they were."""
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
    """Its headers, and its body with archives, workbooks and PDFs opened."""
    return f"{dict(response.headers)}\n{extract_text(body_of(response))}"
