"""Connects this app's signal receivers at start-up."""

from django.apps import AppConfig

from accounts import signals


class DecksConfig(AppConfig):
    name = "decks"

    def ready(self) -> None:
        from decks.moderation import audit

        signals.role_changed.connect(audit.record_role)
