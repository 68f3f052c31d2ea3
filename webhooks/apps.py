"""Connects webhooks to the signals of the apps below, at start-up."""

from django.apps import AppConfig

from decks import signals as decks
from play import signals as play


class WebhooksConfig(AppConfig):
    name = "webhooks"

    def ready(self) -> None:
        from webhooks import receivers

        decks.version_published.connect(receivers.on_version_published)
        decks.deck_removed.connect(receivers.on_deck_removed)
        decks.card_suggested.connect(receivers.on_card_suggested)
        play.room_opened.connect(receivers.on_room_opened)
        play.game_finished.connect(receivers.on_game_finished)
