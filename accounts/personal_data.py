"""Exporting and deleting everything that the server stores about a user."""

import io
import json
import zipfile
from importlib import import_module
from types import ModuleType

from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount
from django.conf import settings
from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.core.serializers.json import DjangoJSONEncoder
from django.db import transaction
from django.utils import timezone
from django_tasks import task

from accounts import outgoing, sessions
from accounts.models import Invitation, NoticePreferences, User
from jobs import queue

PROFILE_FIELDS = (
    "username",
    "display_name",
    "role",
    "is_adult",
    "language",
    "mail_notices",
    "date_joined",
    "last_login",
)
PREFERENCE_FIELDS = ("muted", "quiet_from", "quiet_until", "time_zone", "site_url")


def providers() -> list[ModuleType]:
    return [import_module(path) for path in settings.PERSONAL_DATA_PROVIDERS]


def build_archive(user: User) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as files:
        files.writestr("account.json", as_json(account_data(user)))
        for provider in providers():
            for name, content in provider.download(user).items():
                if isinstance(content, bytes):
                    files.writestr(name, content)
                else:
                    files.writestr(f"{name}.json", as_json(content))
    return packed.getvalue()


def as_json(value: object) -> str:
    return json.dumps(value, cls=DjangoJSONEncoder, ensure_ascii=False, indent=2)


def account_data(user: User) -> dict[str, object]:
    """The account's own data, without any password, key or digest, since the file may be kept carelessly."""
    return {name: getattr(user, name) for name in PROFILE_FIELDS} | {
        "email_addresses": list(EmailAddress.objects.filter(user=user).values("email", "verified", "primary")),
        "second_factors": list(Authenticator.objects.filter(user=user).values("type", "created_at", "last_used_at")),
        "connections": list(SocialAccount.objects.filter(user=user).values("provider", "uid", "date_joined")),
        "tokens": list(user.tokens.values("name", "writes", "scopes", "created_at", "last_used_at")),
        "invitations": list(Invitation.objects.filter(made_by=user).values("note", "email", "places", "expires_at")),
        "notices": [{"text": str(n), "url": n.url, "created_at": n.created_at} for n in user.notices.all()],
        "notice_preferences": NoticePreferences.objects.filter(user=user).values(*PREFERENCE_FIELDS).first(),
        "push_subscriptions": [
            {"service": outgoing.host_of(each.endpoint), "created_at": each.created_at}
            for each in user.push_subscriptions.all()
        ],
    }


def is_only_admin(user: User) -> bool:
    """Whether the user is the only admin of a server that other people use."""
    others = User.objects.exclude(pk=user.pk).filter(is_active=True)
    return user.is_superuser and others.exists() and not others.filter(is_superuser=True).exists()


@transaction.atomic
def start_deletion(*, user: User) -> str:
    """Lock an account out and hide it, and return the id of the job that deletes it."""
    user.is_active, user.email, user.deleted_at = False, "", user.deleted_at or timezone.now()
    user.set_unusable_password()
    user.save(update_fields=["is_active", "email", "deleted_at", "password"])
    for ways_in in (EmailAddress.objects, SocialAccount.objects):
        ways_in.filter(user=user).delete()
    user.tokens.all().delete()
    user.push_subscriptions.all().delete()
    Invitation.objects.filter(made_by=user).delete()
    sessions.end_all(user=user)
    queue.cancel(user=user.pk)
    return queue.enqueue(finish_deletion, account=user.pk)


@task(queue_name=queue.INTERACTIVE)
def finish_deletion(*, account: int) -> None:
    if user := User.objects.filter(pk=account).first():
        delete_account(user=user)


def deletion_status(user: User) -> queue.JobStatus | None:
    return queue.find(finish_deletion, account=user.pk) if user.deleted_at else None


def delete_account(*, user: User) -> None:
    """Delete an account and its data, here and now. Pages use `start_deletion`.

    Each step commits by itself, since a long transaction blocks games. If it is interrupted, it can be run again.
    """
    user.tokens.all().delete()
    sessions.end_all(user=user)
    for provider in providers():
        provider.forget(user)
    LogEntry.objects.filter(content_type=ContentType.objects.get_for_model(User), object_id=str(user.pk)).delete()
    queue.cancel(user=user.pk)
    user.delete()
