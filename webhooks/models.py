"""A member's webhooks, and the log of what each was sent."""

import secrets
from http import HTTPStatus
from urllib.parse import urlsplit

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import Token, User
from webhooks import signing

MAX_URL_LENGTH = 500


class Event(models.TextChoices):
    DECK_PUBLISHED = "deck.published", _("A deck is published")
    DECK_REMOVED = "deck.removed", _("A deck is deleted or taken down")
    SUGGESTION_CREATED = "suggestion.created", _("A card is suggested")
    ROOM_OPENED = "room.opened", _("A room is opened")
    GAME_FINISHED = "game.finished", _("A game is finished")
    TEST = "webhook.test", _("A test")


SUBSCRIBABLE = [event for event in Event if event != Event.TEST]


class Format(models.TextChoices):
    CHAT = "chat", _("A line for Slack or Discord")
    JSON = "json", _("JSON, for a program")


def new_id() -> str:
    return secrets.token_hex(10)


class Webhook(models.Model):
    slug = models.CharField(max_length=20, unique=True, default=new_id)  # the id in every URL
    user = models.ForeignKey(User, models.CASCADE, related_name="webhooks")
    # The one that made it, if any. Revoking a leaked token also ends the webhooks that were made with it.
    token = models.ForeignKey(Token, models.CASCADE, null=True, blank=True, related_name="+")
    url = models.CharField(max_length=MAX_URL_LENGTH)
    events = models.JSONField()
    format = models.CharField(max_length=4, choices=Format)
    secret = models.CharField(max_length=60, default=signing.new_secret)
    site = models.TextField()  # the address by which its owner came, for links where `PARLOUR_URL` is not set
    active = models.BooleanField(default=True)  # false from an answer of 410 until a test gets through
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.address

    def get_absolute_url(self) -> str:
        return f"/accounts/webhooks/{self.slug}/"

    @property
    def address(self) -> str:
        """Enough of the URL to tell it from another. Whoever has all of a chat's URL can post there."""
        host = urlsplit(self.url).netloc
        path = self.url.partition(f"{host}/")[2]
        return f"{host}/…{path[-4:]}" if path else host

    def event_labels(self) -> list[str]:
        return [str(event.label) for event in SUBSCRIBABLE if event in self.events]


class Delivery(models.Model):
    """One event for one webhook. It keeps only an id, and its body is made afresh for each attempt."""

    class State(models.TextChoices):
        WAITING = "waiting", _("Waiting")
        DELIVERED = "delivered", _("Delivered")
        FAILED = "failed", _("Failed")
        DROPPED = "dropped", _("Not sent")

    class Problem(models.TextChoices):
        TIMEOUT = "timeout", _("The receiver did not answer in time.")
        UNREACHABLE = "unreachable", _("The receiver could not be reached.")
        HOST_NOT_ALLOWED = "host_not_allowed", _("This server no longer sends webhooks to that host.")
        STOPPED = "stopped", _("The webhook had been stopped.")
        OUT_OF_DATE = "out_of_date", _("What it was about has changed or gone.")

    slug = models.CharField(max_length=20, default=new_id)  # its `webhook-id`
    # With a constraint, removing a webhook as a game ends could fail the commit of that game's last move.
    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="deliveries", db_constraint=False)
    event = models.CharField(max_length=20, choices=Event)
    about = models.CharField(max_length=40)  # the id of the version, deck, suggestion, room or game
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    attempts = models.PositiveSmallIntegerField(default=0)
    status = models.PositiveSmallIntegerField(null=True, blank=True)  # of the last answer
    problem = models.CharField(max_length=20, choices=Problem, blank=True)  # why there was none
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    due_at = models.DateTimeField(null=True, blank=True, default=timezone.now)  # only while it waits

    class Meta:
        ordering = ["-id"]
        indexes = [models.Index(fields=["webhook", "due_at"], name="deliveries_by_due")]

    def __str__(self) -> str:
        return self.slug

    def outcome(self) -> str:
        """What came of the last attempt, as a sentence. It is empty before the first."""
        if self.problem or not self.status:
            return self.get_problem_display()
        if HTTPStatus.MULTIPLE_CHOICES <= self.status < HTTPStatus.BAD_REQUEST:
            message = gettext("The receiver answered %(status)d. Redirects are not followed.")
        else:
            message = gettext("The receiver answered %(status)d.")
        return message % {"status": self.status}
