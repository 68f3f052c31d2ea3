from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("decks", "0008_insights"),
    ]

    operations = [
        migrations.AddField(
            model_name="deck",
            name="deleted_bytes",
            field=models.PositiveIntegerField(default=0),
        ),
    ]
