"""Issuing and checking API tokens."""

import secrets
from collections.abc import Collection
from datetime import timedelta

from django.utils import timezone

from accounts.models import Scope, Token, User
from accounts.models.token import digest_of
from accounts.storage_faults import skipped_if_disk_is_full

PREFIX = "parlour_"  # so that a secret scanner, or a person, can tell what a leaked one is
# Noting every use would make each read of the API a write.
LAST_USED_PRECISION = timedelta(minutes=1)


def issue(*, user: User, name: str, writes: bool, scopes: Collection[str] = (Scope.DECKS,)) -> tuple[Token, str]:
    """Create a token, and return it with its secret. Only a digest is stored, so the secret cannot be shown again."""
    secret = PREFIX + secrets.token_hex(24)
    granted = [scope.value for scope in Scope if scope in scopes]
    return Token.objects.create(user=user, name=name, writes=writes, scopes=granted, digest=digest_of(secret)), secret


def authenticate(secret: str) -> Token | None:
    token = Token.objects.select_related("user").filter(digest=digest_of(secret), user__is_active=True).first()
    now = timezone.now()
    if token and (token.last_used_at is None or now - token.last_used_at > LAST_USED_PRECISION):
        token.last_used_at = now
        with skipped_if_disk_is_full():
            Token.objects.filter(pk=token.pk).update(last_used_at=now)
    return token


def is_suspended(secret: str) -> bool:
    return Token.objects.filter(digest=digest_of(secret), user__is_active=False).exists()
