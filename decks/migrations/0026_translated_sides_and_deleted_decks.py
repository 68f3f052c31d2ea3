import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("decks", "0025_starter_stamp"),
    ]

    operations = [
        migrations.CreateModel(
            name="DeletedDeck",
            fields=[
                ("number", models.BigIntegerField(primary_key=True, serialize=False)),
                ("taken_down", models.BooleanField()),
                ("down_keys", models.JSONField()),
                ("black_keys", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="TranslatedSide",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=24)),
                ("uid", models.CharField(max_length=40)),
                ("original_key", models.CharField(db_index=True, max_length=24)),
                ("black", models.BooleanField(default=False)),
                (
                    "deck",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="decks.deck"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("deck", "key", "original_key"), name="one_row_per_two_wordings")
                ],
            },
        ),
    ]
