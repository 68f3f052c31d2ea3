"""Setting up a database connection, and releasing a request's before a long wait."""

from typing import Any
from weakref import WeakSet

from django.db import connection

without_jit: WeakSet[Any] = WeakSet()  # the pool hands out each connection many times


def turn_off_jit(connection: Any, **_signal: Any) -> None:
    """Stop PostgreSQL from compiling queries, which takes it seconds for the filters on a large deck's cards.

    It is a statement, since PgBouncer refuses a connection that asks for this in its options.
    """
    if connection.vendor == "postgresql" and connection.connection not in without_jit:
        connection.connection.execute("SET jit = off")
        without_jit.add(connection.connection)


def release() -> None:
    """Return the connection to the pool, unless a transaction is open. The next query takes a new one.

    A request otherwise holds its connection until it ends, so requests queueing for a subprocess would exhaust
    PostgreSQL's pool for the whole site.
    """
    if not connection.in_atomic_block:
        connection.close()
