"""The triggers with which the database itself keeps the audit log from being edited.

SQLite drops a table's triggers when a migration rebuilds it, so a migration that alters the log ends with `lock`.
"""

from django.db.backends.base.base import BaseDatabaseWrapper

TABLE = "decks_auditentry"
ERROR_MESSAGE = "The audit log cannot be edited."

SQLITE_TRIGGERS = {
    "audit_no_update": f"BEFORE UPDATE ON {TABLE}",
    "audit_no_delete": f"BEFORE DELETE ON {TABLE}",
    # INSERT OR REPLACE deletes without firing a delete trigger.
    "audit_no_replace": f"BEFORE INSERT ON {TABLE} WHEN EXISTS (SELECT 1 FROM {TABLE} WHERE id = NEW.id)",
}
LOCK = {
    "sqlite": [
        f"CREATE TRIGGER IF NOT EXISTS {name} {event} BEGIN SELECT RAISE(ABORT, '{ERROR_MESSAGE}'); END"
        for name, event in SQLITE_TRIGGERS.items()
    ],
    "postgresql": [
        "CREATE OR REPLACE FUNCTION audit_refuse() RETURNS trigger LANGUAGE plpgsql AS "
        f"$$ BEGIN RAISE EXCEPTION '{ERROR_MESSAGE}' USING ERRCODE = 'restrict_violation'; END $$",
        f"CREATE OR REPLACE TRIGGER audit_no_change BEFORE UPDATE OR DELETE ON {TABLE} "
        "FOR EACH ROW EXECUTE FUNCTION audit_refuse()",
        f"CREATE OR REPLACE TRIGGER audit_no_truncate BEFORE TRUNCATE ON {TABLE} EXECUTE FUNCTION audit_refuse()",
    ],
}
UNLOCK = {
    "sqlite": [f"DROP TRIGGER IF EXISTS {name}" for name in SQLITE_TRIGGERS],
    "postgresql": ["DROP FUNCTION IF EXISTS audit_refuse CASCADE"],
}


def run(connection: BaseDatabaseWrapper, statements: dict[str, list[str]]) -> None:
    if TABLE in connection.introspection.table_names():
        with connection.cursor() as cursor:
            for statement in statements[connection.vendor]:
                cursor.execute(statement)


def lock(connection: BaseDatabaseWrapper) -> None:
    run(connection, LOCK)


def unlock(connection: BaseDatabaseWrapper) -> None:
    run(connection, UNLOCK)
