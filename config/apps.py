"""Registers the system checks."""

from django.apps import AppConfig
from django.core.checks import register


class ParlourConfig(AppConfig):
    name = "config"

    def ready(self) -> None:
        from config import checks

        register(checks.check_settings, "parlour")
