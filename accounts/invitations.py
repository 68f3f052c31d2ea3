"""Links that let people sign up while sign-up is closed, and the one that makes a new server's first admin."""

import secrets
from datetime import timedelta

from django.db.models import F, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone

from accounts.models import Invitation, User
from accounts.models.token import digest_of

SESSION_KEY = "invitation"


def invite(*, by: User | None, note: str = "", places: int = 1, days: int = 7, makes_admin: bool = False) -> str:
    """Create an invitation and return its path. Only a digest is stored, so the path cannot be shown again."""
    secret = secrets.token_hex(16)
    Invitation.objects.create(
        digest=digest_of(secret),
        made_by=by,
        note=note,
        places=places,
        makes_admin=makes_admin,
        expires_at=timezone.now() + timedelta(days=days),
    )
    return reverse("accounts:invitation", args=[secret])


def invite_first_admin() -> str | None:
    """Return the path of a link that creates an admin, or None if there is one.

    Each call cancels the previous link, which may be in a log.
    """
    Invitation.objects.filter(makes_admin=True).delete()
    return None if admin_exists() else invite(by=None, makes_admin=True)


def admin_exists() -> bool:
    return User.objects.filter(is_superuser=True, is_active=True).exists()


def usable() -> QuerySet[Invitation]:
    found = Invitation.objects.filter(places__gt=0, expires_at__gt=timezone.now())
    return found.filter(makes_admin=False) if admin_exists() else found


def find(secret: str) -> Invitation | None:
    return usable().filter(digest=digest_of(secret)).first()


def save_in_session(request: HttpRequest, invitation: Invitation) -> None:
    """Remember an invitation without using a place, since a chat program's link preview opens it too."""
    request.session[SESSION_KEY] = invitation.digest


def from_session(request: HttpRequest) -> Invitation | None:
    digest = request.session.get(SESSION_KEY)
    return usable().filter(digest=digest).first() if digest else None


def use_one_place(invitation: Invitation) -> bool:
    """Use one of the invitation's places. Returns False if somebody else has just taken the last."""
    return bool(Invitation.objects.filter(pk=invitation.pk, places__gt=0).update(places=F("places") - 1))


def delete_expired() -> None:
    Invitation.objects.exclude(pk__in=usable()).delete()
