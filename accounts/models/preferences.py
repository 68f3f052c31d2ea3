"""How and when a person wants to be told things."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from django.db import models
from django.utils.translation import pgettext_lazy

from accounts.models.notice import NoticeKind
from accounts.models.user import User

# What was done to somebody's account or work must be there for them to read.
ALWAYS_LISTED = (NoticeKind.DECISION, NoticeKind.ACCOUNT)


class Channel(models.TextChoices):
    SITE = "site", pgettext_lazy("a way to be told", "Notice")
    MAIL = "mail", pgettext_lazy("a way to be told", "Email")
    PUSH = "push", pgettext_lazy("a way to be told", "Push")


class NoticePreferences(models.Model):
    """A person's choices, and what a worker must know to write to them. Without a row, the defaults hold."""

    user = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="+")
    muted = models.JSONField(default=dict)  # for each channel, the kinds that are turned off
    quiet_from = models.TimeField(null=True, blank=True)
    quiet_until = models.TimeField(null=True, blank=True)
    time_zone = models.CharField(max_length=64, default="UTC")  # their browser's
    site_url = models.CharField(max_length=300, blank=True)  # where they reach a server that has no PARLOUR_URL
    mail_sent_at = models.DateTimeField(null=True, blank=True)
    push_sent_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return str(self.user)

    @classmethod
    def of(cls, user: User) -> "NoticePreferences":
        preferences = cls.objects.filter(user=user).first() or cls()
        preferences.user = user
        return preferences

    def wants(self, kind: str, channel: Channel) -> bool:
        if channel == Channel.SITE and kind in ALWAYS_LISTED:
            return True
        if channel == Channel.MAIL and not self.user.mail_notices:
            return False
        return kind not in self.muted.get(channel, ())

    def is_quiet(self, moment: datetime) -> bool:
        if self.quiet_from is None or self.quiet_until is None:
            return False
        clock = moment.astimezone(ZoneInfo(self.time_zone)).time()
        if self.quiet_from <= self.quiet_until:
            return self.quiet_from <= clock < self.quiet_until
        return clock >= self.quiet_from or clock < self.quiet_until

    def after_quiet_hours(self, moment: datetime) -> datetime:
        """Return the first time, from this one in UTC, that is not in the quiet hours."""
        # Stepping is right even on a night when the clocks skip the hours' end, or pass it twice.
        while self.is_quiet(moment):
            moment = moment.replace(second=0, microsecond=0) + timedelta(minutes=1)
        return moment
