"""A browser that has asked for Web Push."""

from django.db import models

from accounts.models.user import User


class PushSubscription(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="push_subscriptions")
    endpoint = models.CharField(max_length=2000, unique=True)
    public_key = models.CharField(max_length=100)
    auth_key = models.CharField(max_length=30)
    cookie_digest = models.CharField(max_length=64, unique=True)  # tells which browser is signing in or out
    session_digest = models.CharField(max_length=64)  # whatever ends the account's sessions makes this stale
    sent_notices = models.JSONField(default=list)  # the ids last sent, which a job that is run again leaves out
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.user}, {self.created_at:%Y-%m-%d}"
