"""Bringing Django and the database up for a command."""

from collections.abc import Iterator
from contextlib import contextmanager

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from config.commands import Refusal


@contextmanager
def prepared() -> Iterator[None]:
    try:
        django.setup()
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, interactive=False)
        yield
    except ImproperlyConfigured as error:
        raise Refusal(str(error)) from error
    except OperationalError as error:
        raise Refusal(f"The database cannot be used: {error}") from error
