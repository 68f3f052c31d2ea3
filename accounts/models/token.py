"""The API token model."""

import hashlib

from django.db import models
from django.utils.translation import gettext_lazy as _

from accounts.models.user import User


def digest_of(secret: str) -> str:
    """The SHA-256 of a secret. Ours are long and random, so a fast hash is as safe as a slow one."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


class Scope(models.TextChoices):
    """A part of the API that a token may use."""

    DECKS = "decks", _("Decks")
    COLLECTIONS = "collections", _("Collections")
    SUGGESTIONS = "suggestions", _("Suggestions")
    ROOMS = "rooms", _("Rooms")
    GAMES = "games", _("Games and groups")
    WEBHOOKS = "webhooks", _("Webhooks")


def default_scopes() -> list[str]:
    """What a token has if nobody chose. Tokens were once for decks alone, and their owners were told no more."""
    return [Scope.DECKS.value]


class Token(models.Model):
    """An API token. Only its digest is stored."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(_("name"), max_length=60)
    writes = models.BooleanField(default=False)
    scopes = models.JSONField(default=default_scopes, db_default=["decks"])
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)
    last_used_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name

    def scope_labels(self) -> list[str]:
        return [str(scope.label) for scope in Scope if scope in self.scopes]
