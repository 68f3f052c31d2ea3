from typing import Any

from django.core.management.commands import flush
from django.db import connections

from decks import audit_lock


class Command(flush.Command):
    """Emptying the whole database is the one way in which the audit log's lines may go."""

    def handle(self, **options: Any) -> None:
        connection = connections[options["database"]]
        audit_lock.unlock(connection)
        try:
            super().handle(**options)
        finally:
            audit_lock.lock(connection)
