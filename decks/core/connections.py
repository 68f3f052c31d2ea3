"""Releasing a request's database connection before a long wait."""

from django.db import connection


def release() -> None:
    """Return the connection to the pool, unless a transaction is open. The next query takes a new one.

    A request otherwise holds its connection until it ends, so requests queueing for a subprocess would exhaust
    PostgreSQL's pool for the whole site.
    """
    if not connection.in_atomic_block:
        connection.close()
