"""Take the choices of `kind` from the table of deck kinds. The database does not change."""

from django.db import migrations, models

import decks.models.columns


class Migration(migrations.Migration):
    dependencies = [
        ("play", "0004_correct_results"),
    ]

    operations = [
        migrations.AlterField(
            model_name="game",
            name="kind",
            field=models.CharField(choices=decks.models.columns.kind_choices, max_length=10),
        ),
    ]
