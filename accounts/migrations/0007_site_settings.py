import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0006_token_scopes"),
    ]

    operations = [
        migrations.CreateModel(
            name="SitePicture",
            fields=[
                ("slug", models.CharField(max_length=20, primary_key=True, serialize=False)),
                ("data", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="SiteSettings",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(blank=True, max_length=40, verbose_name="name")),
                ("colour", models.CharField(blank=True, max_length=6, verbose_name="colour")),
                ("announcement", models.CharField(blank=True, max_length=300, verbose_name="announcement")),
                ("contact", models.CharField(blank=True, max_length=200, verbose_name="contact address")),
                ("logo_digest", models.CharField(blank=True, editable=False, max_length=16)),
            ],
        ),
        migrations.AddField(
            model_name="invitation",
            name="email",
            field=models.EmailField(blank=True, db_default="", default="", max_length=254),
        ),
        migrations.CreateModel(
            name="SitePage",
            fields=[
                (
                    "kind",
                    models.CharField(
                        choices=[("privacy", "Privacy"), ("terms", "Terms"), ("house-rules", "House rules")],
                        max_length=12,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("text", models.TextField()),
                ("changed_at", models.DateTimeField(auto_now=True)),
                (
                    "site",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="pages", to="accounts.sitesettings"
                    ),
                ),
            ],
        ),
    ]
