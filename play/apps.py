"""Connects `play` to the apps below it at start-up."""

from typing import TYPE_CHECKING

from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in
from django.db import transaction
from django.db.models.signals import post_save

from accounts import signals

if TYPE_CHECKING:
    from django.http import HttpRequest

    from accounts.models import User
    from decks.moderation.reporting import RoomProvider


def load_room_provider() -> "RoomProvider":
    from play.rooms import moderation  # which most commands never need to load

    return moderation


def on_decision(**_signal: object) -> None:
    """Apply a moderator's decision to running games as soon as it is committed."""
    from play.live.hub import hub  # which most commands never need to load

    transaction.on_commit(lambda: hub.call(hub.enforce_rulings), robust=True)


def on_sessions_ended(*, user: "User", **_signal: object) -> None:
    from play.rooms import moderation  # which most commands never need to load

    moderation.drop_sockets(user)


def count_turns(request: "HttpRequest") -> int:
    from play.rooms import your_turn  # which most commands never need to load

    return your_turn.count(request)


def link_guest_seats(*, request: "HttpRequest", user: "User", **_signal: object) -> None:
    from play.rooms import your_turn  # which most commands never need to load

    transaction.on_commit(lambda: your_turn.link_guest_seats(request, user), robust=True)


def on_game_ended(*, code: str, circle: str, game: str, still_moving: bool, **_signal: object) -> None:
    from play.social import series  # which most commands never need to load

    series.after_game(code=code, circle=circle, game=game, still_moving=still_moving)


class PlayConfig(AppConfig):
    name = "play"

    def ready(self) -> None:
        from accounts import menu
        from decks import kinds
        from decks.moderation import reporting
        from decks.stats import play_counts
        from play.live import turn_signals
        from play.results import deck_stats, favourite_characters, seats
        from play.rules import games

        reporting.register_room_provider(load_room_provider)
        menu.register_count("turns", count_turns)
        play_counts.register_game_counter(deck_stats.count_for_deck)
        for kind, rules in games.GAMES.items():
            kinds.register_cards_needed(kind, games.cards_needed_by_players(rules))

        # Every way of signing in or up ends in this signal, and accounts may not import this app.
        user_logged_in.connect(seats.on_sign_in)
        user_logged_in.connect(link_guest_seats)
        user_logged_in.connect(favourite_characters.on_sign_in)
        signals.sessions_ended.connect(on_sessions_ended)
        turn_signals.game_ended.connect(on_game_ended)
        post_save.connect(on_decision, sender="decks.Decision")
