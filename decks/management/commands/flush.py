"""Django's `flush` command, extended to empty the append-only audit log."""

from typing import Any

from django.core.management.commands import flush
from django.db import connections

from decks import audit_lock


class Command(flush.Command):
    """Lifts the audit log's protection during a flush, which is the only way to delete its entries."""

    def handle(self, **options: Any) -> None:
        connection = connections[options["database"]]
        audit_lock.unlock(connection)
        try:
            super().handle(**options)
        finally:
            audit_lock.lock(connection)
