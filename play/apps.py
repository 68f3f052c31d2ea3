from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in


class PlayConfig(AppConfig):
    name = "play"

    def ready(self) -> None:
        from play import seats

        # Every way of signing in or up ends in this signal, and accounts may not import this app.
        user_logged_in.connect(seats.on_sign_in)
