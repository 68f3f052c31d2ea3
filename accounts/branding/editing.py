"""Changing the site's settings, logo and pages."""

import hashlib

from django.db import transaction

from accounts.models import SitePage, SitePicture, SiteSettings


def change_settings(**columns: str) -> SiteSettings:
    return SiteSettings.objects.update_or_create(pk=SiteSettings.ONLY, defaults=columns)[0]


@transaction.atomic
def set_logo(*, pictures: dict[str, bytes]) -> None:
    """Replace the logo and icons with those from `logo.make_pictures`. With none, the site has no logo."""
    digest = hashlib.blake2b(b"".join(pictures.values()), digest_size=8).hexdigest() if pictures else ""
    change_settings(logo_digest=digest)
    SitePicture.objects.all().delete()
    SitePicture.objects.bulk_create(SitePicture(slug=slug, data=data) for slug, data in pictures.items())


@transaction.atomic
def set_page(*, kind: str, text: str) -> None:
    """Write a page, or remove it if the text is empty. Its date changes only when its text does."""
    if not text:
        SitePage.objects.filter(kind=kind).delete()
    elif not SitePage.objects.filter(kind=kind, text=text).exists():
        SitePage.objects.update_or_create(kind=kind, defaults={"text": text, "site": change_settings()})
