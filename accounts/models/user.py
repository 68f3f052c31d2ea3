from django.contrib.auth.models import AbstractUser
from django.db import models
from django.db.models.functions import Lower
from django.utils.translation import gettext_lazy as _


class User(AbstractUser):
    """An account. A suspended one is not active; an admin is a superuser."""

    first_name = None  # type: ignore[assignment]
    last_name = None  # type: ignore[assignment]
    display_name = models.CharField(_("display name"), max_length=24, blank=True)
    is_adult = models.BooleanField(_("I am 18 or over"), default=False)
    is_moderator = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(Lower("username"), name="one_account_per_name")]

    @property
    def name(self) -> str:
        return self.display_name or self.username

    @property
    def moderates(self) -> bool:
        return self.is_active and (self.is_moderator or self.is_superuser)

    def get_full_name(self) -> str:
        return self.name

    def get_short_name(self) -> str:
        return self.name
