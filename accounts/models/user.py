"""The user model and its roles."""

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.db.models.functions import Lower
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext_lazy as _

NAME_LENGTH = 24


class Role(models.TextChoices):
    MEMBER = "member", _("Member")
    MODERATOR = "moderator", _("Moderator")
    ADMIN = "admin", _("Admin")


class User(AbstractUser):
    """An account. A suspended one is not active; an admin is a superuser."""

    first_name = None  # type: ignore[assignment]
    last_name = None  # type: ignore[assignment]
    display_name = models.CharField(_("display name"), max_length=NAME_LENGTH, blank=True)
    is_adult = models.BooleanField(_("I am 18 or over"), default=False)
    is_moderator = models.BooleanField(default=False)
    mail_notices = models.BooleanField(_("Send me my notices by email"), default=True)
    language = models.CharField(max_length=12, blank=True)  # for writing to them, and for their next browser
    session_epoch = models.PositiveIntegerField(default=0, editable=False)  # raising it ends every session
    deleted_at = models.DateTimeField(null=True, editable=False)  # it is also inactive, until a job has removed it

    class Meta:
        constraints = [models.UniqueConstraint(Lower("username"), name="one_account_per_name")]

    @property
    def name(self) -> str:
        """The display name, or else the username, cut to the length of a player's name."""
        return self.display_name or self.username[:NAME_LENGTH]

    @property
    def role(self) -> Role:
        return Role.ADMIN if self.is_superuser else Role.MODERATOR if self.is_moderator else Role.MEMBER

    @property
    def moderates(self) -> bool:
        return self.is_active and (self.is_moderator or self.is_superuser)

    def get_session_auth_hash(self) -> str:
        return salted_hmac(
            f"epoch {self.session_epoch}", super().get_session_auth_hash(), algorithm="sha256"
        ).hexdigest()

    def get_full_name(self) -> str:
        return self.name

    def get_short_name(self) -> str:
        return self.name
