import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("decks", "0024_following"),
    ]

    operations = [
        migrations.CreateModel(
            name="StarterStamp",
            fields=[
                (
                    "deck",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="decks.deck",
                    ),
                ),
                ("stamp", models.CharField(max_length=32)),
            ],
        ),
    ]
