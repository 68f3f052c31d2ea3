"""Every page that only reads is served while the disk is full."""

import sqlite3

import pytest
from django.db import OperationalError, connection

from tests.support import route_walker
from tests.support.seeded_site import seed_site

pytestmark = pytest.mark.slow


def refuse_writes(execute, sql, *arguments):
    if not sql.startswith(("INSERT", "UPDATE", "DELETE")):
        return execute(sql, *arguments)
    cause = sqlite3.OperationalError("database or disk is full")
    cause.sqlite_errorname = "SQLITE_FULL"
    raise OperationalError(*cause.args) from cause


def test_only_pages_that_must_save_something_are_refused_and_they_say_why(transactional_db):
    site = seed_site()
    client, refused = site.browser("owner"), {}
    client.raise_request_exception = False
    with connection.execute_wrapper(refuse_writes):
        for route in route_walker.routes():
            for address in route.addresses(site.values):
                if (response := client.get(address)).status_code >= 500:
                    refused[route.name] = "disk is full" in response.text
    assert refused == {"play:screen": True}
