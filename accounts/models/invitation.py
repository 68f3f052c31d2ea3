"""The invitation model."""

from django.db import models

from accounts.models.user import User


class Invitation(models.Model):
    """A link that lets people sign up while sign-up is closed. Only its digest is kept."""

    digest = models.CharField(max_length=64, unique=True, editable=False)
    note = models.CharField(max_length=60, blank=True)
    email = models.EmailField(blank=True, default="", db_default="")
    places = models.PositiveIntegerField(default=1)  # how many more people may use it
    makes_admin = models.BooleanField(default=False, editable=False)  # the link that a new server prints
    made_by = models.ForeignKey(User, models.CASCADE, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField()

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.note or self.email or f"Invitation {self.pk}"
