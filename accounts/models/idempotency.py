"""The stored reply to an API request that had an `Idempotency-Key`."""

from django.db import models
from django.utils import timezone

from accounts.models.token import Token


class IdempotentReply(models.Model):
    token = models.ForeignKey(Token, models.CASCADE, related_name="+", db_index=False)
    key_digest = models.CharField(max_length=64)
    request_digest = models.CharField(max_length=64)
    encrypted = models.BinaryField()  # under the token's secret, which the server does not keep
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["token", "key_digest"], name="one_reply_per_key")]

    def __str__(self) -> str:
        return self.key_digest
