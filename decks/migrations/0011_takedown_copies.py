from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("decks", "0010_log_acts"),
    ]

    operations = [
        migrations.AddField(
            model_name="decision",
            name="copies",
            field=models.BooleanField(default=False),
        ),
    ]
