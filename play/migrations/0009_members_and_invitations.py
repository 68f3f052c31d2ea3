import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import play.models.rooms


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0004_notice_kinds_and_delivery"),
        ("play", "0008_written_cards"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="InvitePreference",
            fields=[
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "senders",
                    models.CharField(
                        choices=[
                            ("known", "People I have played with, and members of my groups"),
                            ("groups", "Only members of my groups"),
                            ("nobody", "Nobody"),
                        ],
                        default="known",
                        max_length=6,
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="game",
            name="classroom",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="game",
            name="setup",
            field=models.JSONField(blank=True, null=True),
        ),
        migrations.CreateModel(
            name="Claim",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=24)),
                ("approved_at", models.DateTimeField(blank=True, null=True)),
                (
                    "group",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="claims", to="play.group"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Evening",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(default=play.models.rooms.new_key, max_length=20)),
                ("sequence", models.PositiveIntegerField(default=0)),
                ("date", models.DateField()),
                ("time", models.TimeField()),
                ("zone", models.CharField(max_length=64)),
                ("weekly", models.BooleanField(default=False)),
                ("exceptions", models.JSONField(default=dict)),
                ("cancelled", models.BooleanField(default=False)),
                ("changed_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "group",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="play.group"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Rematch",
            fields=[
                (
                    "game",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="play.game",
                    ),
                ),
                (
                    "room",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="play.room"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Series",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "stopped",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("host", "A host stopped the games by turns."),
                            ("idle", "The games by turns stopped, because the last one was not played to its end."),
                            (
                                "cannot_start",
                                "The games by turns stopped, because there were too few players or cards.",
                            ),
                        ],
                        max_length=12,
                    ),
                ),
                (
                    "group",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="play.group"
                    ),
                ),
                (
                    "room",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="play.room"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Block",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=24)),
                (
                    "blocked",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("user", "blocked"), name="one_block_per_pair")],
            },
        ),
        migrations.CreateModel(
            name="Invite",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("sender_name", models.CharField(max_length=24)),
                ("hidden", models.BooleanField(default=False)),
                ("sent_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "group",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="invites",
                        to="play.group",
                    ),
                ),
                (
                    "recipient",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "room",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="invites",
                        to="play.room",
                    ),
                ),
                (
                    "sender",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("room", "sender", "recipient"), name="one_invite_per_room"),
                    models.UniqueConstraint(fields=("group", "sender", "recipient"), name="one_invite_per_group"),
                    models.CheckConstraint(
                        condition=models.Q(("room", None), ("group", None), _connector="XOR"),
                        name="invite_to_room_or_group",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("joined_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("removed", models.BooleanField(default=False)),
                (
                    "reply",
                    models.CharField(
                        blank=True, choices=[("yes", "Coming"), ("maybe", "Maybe"), ("no", "Not coming")], max_length=5
                    ),
                ),
                ("reply_for", models.DateTimeField(blank=True, null=True)),
                (
                    "turns",
                    models.CharField(
                        choices=[("wants_seat", "Wants Seat"), ("seated", "Seated"), ("sits_out", "Sits Out")],
                        default="wants_seat",
                        max_length=10,
                    ),
                ),
                (
                    "group",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to="play.group",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("group", "user"), name="one_membership_per_account")],
            },
        ),
    ]
