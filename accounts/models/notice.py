"""The notice model."""

from django.db import models
from django.utils.translation import gettext

from accounts.models.user import User


class Notice(models.Model):
    """A notification for a user. It is stored untranslated, and shown in the reader's language."""

    user = models.ForeignKey(User, models.CASCADE, related_name="notices")
    message = models.TextField()
    params = models.JSONField(default=dict)
    url = models.CharField(max_length=300, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    read_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return str(gettext(self.message) % self.params)
