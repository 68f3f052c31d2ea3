"""Take the choices of `kind` from the table of deck kinds. The database does not change."""

from django.db import migrations, models

import decks.models.columns


class Migration(migrations.Migration):
    dependencies = [
        ("decks", "0015_fill_marks_links_and_cases"),
    ]

    operations = [
        migrations.AlterField(
            model_name="deck",
            name="kind",
            field=models.CharField(choices=decks.models.columns.kind_choices, max_length=10, verbose_name="game"),
        ),
        migrations.AlterField(
            model_name="version",
            name="kind",
            field=models.CharField(choices=decks.models.columns.kind_choices, max_length=10, verbose_name="game"),
        ),
    ]
