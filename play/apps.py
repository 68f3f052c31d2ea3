from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in
from django.db import transaction
from django.db.models.signals import post_save


def on_decision(**_signal: object) -> None:
    """A moderator's decision reaches running games as soon as it is committed."""
    from play.live.hub import hub  # which most commands never need to load

    transaction.on_commit(lambda: hub.call(hub.enforce_rulings), robust=True)


class PlayConfig(AppConfig):
    name = "play"

    def ready(self) -> None:
        from play.results import seats

        # Every way of signing in or up ends in this signal, and accounts may not import this app.
        user_logged_in.connect(seats.on_sign_in)
        post_save.connect(on_decision, sender="decks.Decision")
