from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from decks import audit_lock


def lock(apps: object, editor: BaseDatabaseSchemaEditor) -> None:
    """SQLite drops a table's triggers when it rebuilds it."""
    audit_lock.lock(editor.connection)


class Migration(migrations.Migration):
    dependencies = [
        ("decks", "0009_deleted_bytes"),
    ]

    operations = [
        migrations.RunPython(migrations.RunPython.noop, lock),
        migrations.AlterField(
            model_name="auditentry",
            name="action",
            field=models.CharField(
                choices=[
                    ("approve", "Approved"),
                    ("reject", "Rejected"),
                    ("dismiss", "Reports dismissed"),
                    ("blacken", "Marked black"),
                    ("card_down", "Card taken down"),
                    ("deck_down", "Deck taken down"),
                    ("close_room", "Room closed"),
                    ("suspend", "Account suspended"),
                    ("undo", "Decision undone"),
                    ("uphold", "Appeal declined"),
                    ("grant", "Appeal granted"),
                    ("feature", "Featured"),
                    ("unfeature", "No longer featured"),
                    ("member", "Made a member"),
                    ("moderator", "Made a moderator"),
                    ("admin", "Made an admin"),
                ],
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="auditentry",
            name="decision_number",
            field=models.BigIntegerField(blank=True, db_index=True, null=True),
        ),
        migrations.RunPython(lock, migrations.RunPython.noop),
    ]
