"""The notice model, and the kinds of notice."""

from datetime import datetime

from django.db import models
from django.utils import formats, timezone
from django.utils.translation import gettext, pgettext_lazy

from accounts.models.user import User


class NoticeKind(models.TextChoices):
    TURN = "turn", pgettext_lazy("a kind of notice", "Your turn")
    GAME = "game", pgettext_lazy("a kind of notice", "Games by turns")
    INVITATION = "invitation", pgettext_lazy("a kind of notice", "Invitations")
    GROUP = "group", pgettext_lazy("a kind of notice", "Your groups")
    DECK = "deck", pgettext_lazy("a kind of notice", "Your decks")
    DECISION = "decision", pgettext_lazy("a kind of notice", "Moderators’ decisions")
    QUEUE = "queue", pgettext_lazy("a kind of notice", "The moderators’ queue")
    ACCOUNT = "account", pgettext_lazy("a kind of notice", "Your account")


class NoticeQuerySet(models.QuerySet["Notice"]):
    def current(self) -> "NoticeQuerySet":
        return self.exclude(expires_at__lte=timezone.now())

    def unread(self) -> "NoticeQuerySet":
        return self.current().filter(read_at=None)


class Notice(models.Model):
    """A notification for a user. It is stored untranslated, and shown in the reader's language and time zone."""

    user = models.ForeignKey(User, models.CASCADE, related_name="notices")
    kind = models.CharField(max_length=12, choices=NoticeKind, default=NoticeKind.ACCOUNT)
    about = models.CharField(max_length=100, blank=True, db_index=True)  # such as "room:12", to withdraw it by
    message = models.TextField()
    params = models.JSONField(default=dict)
    url = models.CharField(max_length=300, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField(null=True, blank=True)
    read_at = models.DateTimeField(null=True, blank=True)
    listed = models.BooleanField(default=True)  # false if its reader wants this kind only by mail or push
    mail_due = models.BooleanField(default=False)
    push_due = models.BooleanField(default=False)

    objects = NoticeQuerySet.as_manager()

    class Meta:
        ordering = ["-id"]
        # For `delete_old`, which would otherwise read the notices of every game that is waiting for a move.
        indexes = [
            models.Index(fields=["read_at"], name="notices_by_reading"),
            models.Index(fields=["expires_at"], name="notices_by_expiry"),
            models.Index(fields=["created_at"], condition=models.Q(listed=False), name="notices_never_shown"),
        ]

    def __str__(self) -> str:
        return self.text(on_site=True)

    def text(self, *, on_site: bool) -> str:
        return str(gettext(self.message) % {name: shown(value, on_site) for name, value in self.params.items()})


class SiteOnly(str):
    """A notice's parameter that mail and push leave out, such as a moderator's reason, which may quote a card."""


def stored(value: str | int | datetime) -> object:
    """Return a parameter as `Notice.params` keeps it."""
    if isinstance(value, datetime):
        return {"time": value.isoformat()}
    return {"site_only": value} if isinstance(value, SiteOnly) else value


def shown(value: object, on_site: bool) -> object:
    match value:
        case {"time": str(time)}:
            local = timezone.localtime(datetime.fromisoformat(time))
            # Translators: a day and a time, in Django's date format. "l j F, H:i" gives "Friday 8 May, 19:30".
            return f"{formats.date_format(local, gettext('l j F, H:i'))} {local.tzname()}"
        case {"site_only": text}:
            return text if on_site else gettext("(sign in to read it)")
    return value
