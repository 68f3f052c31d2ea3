"""What admins set for the whole site: its name and look, and its pages of terms."""

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _


class SiteSettings(models.Model):
    """The one row of settings. A site without it, or with a column left empty, has the defaults."""

    ONLY = 1  # its primary key

    name = models.CharField(_("name"), max_length=40, blank=True)
    colour = models.CharField(_("colour"), max_length=6, blank=True)  # in hexadecimal
    announcement = models.CharField(_("announcement"), max_length=300, blank=True)
    contact = models.CharField(_("contact address"), max_length=200, blank=True)  # for mail, or of a web page
    logo_digest = models.CharField(max_length=16, blank=True, editable=False)

    def __str__(self) -> str:
        return self.name


class SitePage(models.Model):
    class Kind(models.TextChoices):
        PRIVACY = "privacy", _("Privacy")
        TERMS = "terms", _("Terms")
        HOUSE_RULES = "house-rules", _("House rules")

    kind = models.CharField(primary_key=True, max_length=12, choices=Kind)
    site = models.ForeignKey(SiteSettings, models.CASCADE, related_name="pages")
    text = models.TextField()  # Markdown
    changed_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return self.kind

    def get_absolute_url(self) -> str:
        return reverse(f"site:{self.kind}")


class SitePicture(models.Model):
    """The logo, or an icon that was made of it, as a PNG. In the database, it reaches backups and all machines."""

    slug = models.CharField(primary_key=True, max_length=20)
    data = models.BinaryField()

    def __str__(self) -> str:
        return self.slug
