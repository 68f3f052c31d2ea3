from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from decks.caching import stamp


def remove_triggers(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    stamp.remove_triggers(schema_editor.connection)


class Migration(migrations.Migration):
    dependencies = [("decks", "0017_tags_audience_and_cover")]

    operations = [
        migrations.CreateModel(
            name="WriteStamp",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("token", models.BigIntegerField()),
            ],
        ),
        # The triggers are added after every run of `migrate`.
        migrations.RunPython(migrations.RunPython.noop, remove_triggers),
    ]
