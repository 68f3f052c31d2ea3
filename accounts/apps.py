"""Connects this app's signal receivers at start-up."""

from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in, user_logged_out


class AccountsConfig(AppConfig):
    name = "accounts"

    def ready(self) -> None:
        from allauth.account.signals import password_changed, password_set

        from accounts.push import subscriptions

        user_logged_in.connect(subscriptions.end_if_another_accounts)
        user_logged_out.connect(subscriptions.end_here)
        password_changed.connect(subscriptions.keep_here)
        password_set.connect(subscriptions.keep_here)
