"""Giving back a request's database connection before a long wait."""

from django.db import connection


def release() -> None:
    """Call before waiting for a subprocess or a turn at one. The next query takes a connection again.

    A request otherwise keeps its own to the end, so a queue of prints would empty PostgreSQL's pool for the whole site.
    """
    if not connection.in_atomic_block:
        connection.close()
