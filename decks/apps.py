"""Connects this app's signal receivers at start-up."""

from django.apps import AppConfig
from django.db.backends.signals import connection_created
from django.db.models.signals import post_migrate, post_save

from accounts import signals


class DecksConfig(AppConfig):
    name = "decks"

    def ready(self) -> None:
        from decks.caching import stamp
        from decks.core import connections
        from decks.moderation import audit
        from decks.similarity import embedding

        signals.role_changed.connect(audit.record_role)
        connection_created.connect(connections.turn_off_jit)
        post_save.connect(embedding.deck_saved, sender=self.get_model("Deck"))
        post_migrate.connect(stamp.install_triggers, sender=self)
