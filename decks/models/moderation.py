"""Reports, reviews and appeals, the moderators' decisions, and the audit log."""

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from decks.models.collections import DeckCollection
from decks.models.columns import Sides
from decks.models.deck import Deck
from decks.models.version import FrozenCard, Version

MAX_REASON_LENGTH = 1_000
MAX_CARD_NOTE_LENGTH = 300


class CitedCard(Sides):
    """A card as it read when it was reported or ruled on. It outlives edits, and the deck itself."""


class Case(models.Model):
    """One reported thing, with every report ever made of it."""

    class Kind(models.TextChoices):
        DECK = "deck", _("Deck")
        CARD = "card", _("Card")
        AUTHOR = "author", _("Author")
        ROOM = "room", _("Room")
        COLLECTION = "list", _("Collection")

    kind = models.CharField(max_length=6, choices=Kind)
    subject = models.CharField(max_length=100, unique=True)  # the same for two reports of one thing
    deck = models.ForeignKey(Deck, models.SET_NULL, null=True, blank=True, related_name="cases")
    version = models.ForeignKey(Version, models.SET_NULL, null=True, blank=True, related_name="+")
    card = models.ForeignKey(CitedCard, models.PROTECT, null=True, blank=True, related_name="+")
    person = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")  # an author or a host
    collection = models.ForeignKey(DeckCollection, models.SET_NULL, null=True, blank=True, related_name="cases")
    collection_text = models.TextField(blank=True, db_default="", default="")  # its title and description, as reported
    room_code = models.CharField(max_length=20, blank=True)
    waiting_since = models.DateTimeField(null=True, blank=True, db_index=True)  # none: every report is answered
    turn = models.PositiveIntegerField(default=0)  # rises with each decision, to detect one made from a stale page

    def __str__(self) -> str:
        return self.subject

    def get_absolute_url(self) -> str:
        return reverse("decks:case", args=[self.pk])

    @property
    def heading(self) -> str:
        """The case's title. It never quotes a card, since not every moderator may see black ones."""
        if self.kind == self.Kind.ROOM:
            return gettext("Room %(code)s") % {"code": self.room_code}
        if self.kind == self.Kind.AUTHOR:
            return f"@{self.person.username}" if self.person else gettext("A deleted account")
        if self.kind == self.Kind.COLLECTION:
            return self.collection_text.partition("\n")[0] or gettext("A deleted collection")
        if self.kind == self.Kind.DECK:
            return self.version.title if self.version else gettext("A deleted deck")
        if self.is_about_written_card:
            return gettext("A card that a player wrote")
        return gettext("A card in “%(title)s”") % {"title": self.version.title} if self.version else gettext("A card")

    @property
    def is_about_written_card(self) -> bool:
        """Whether it is about a card that was written in a lobby, which has no deck and no known author."""
        return self.subject.startswith("written:")

    @property
    def answerable(self) -> User | None:
        """The user who is responsible. A deck may change owners, so `person` counts only when there is no deck."""
        return self.deck.owner if self.deck else self.person


class Action(models.TextChoices):
    APPROVE = "approve", _("Approved")
    REJECT = "reject", _("Rejected")
    DISMISS = "dismiss", _("Reports dismissed")
    BLACKEN = "blacken", _("Marked black")
    CARD_DOWN = "card_down", _("Card taken down")
    DECK_DOWN = "deck_down", _("Deck taken down")
    COLLECTION_DOWN = "list_down", _("Collection taken down")
    CLOSE_ROOM = "close_room", _("Room closed")
    SUSPEND = "suspend", _("Account suspended")
    # These three answer a decision, so they are found in the log alone.
    UNDO = "undo", _("Decision undone")
    UPHOLD = "uphold", _("Appeal declined")
    GRANT = "grant", _("Appeal granted")


class Act(models.TextChoices):
    """Audit log actions that are not decisions. They cannot be appealed, and each is reversed by another."""

    FEATURE = "feature", _("Featured")
    UNFEATURE = "unfeature", _("No longer featured")
    MEMBER = "member", _("Made a member")
    MODERATOR = "moderator", _("Made a moderator")
    ADMIN = "admin", _("Made an admin")


class Decision(models.Model):
    action = models.CharField(max_length=10, choices=Action)
    reason = models.TextField(max_length=MAX_REASON_LENGTH, blank=True)
    by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    case = models.ForeignKey(Case, models.SET_NULL, null=True, blank=True, related_name="decisions")
    deck = models.ForeignKey(Deck, models.SET_NULL, null=True, blank=True, related_name="decisions")
    version = models.ForeignKey(Version, models.SET_NULL, null=True, blank=True, related_name="+")
    card = models.ForeignKey(CitedCard, models.PROTECT, null=True, blank=True, related_name="+")
    person = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")  # whom it affects
    copies = models.BooleanField(default=False)  # whether a deck's takedown is to reach its forks and copies
    made_at = models.DateTimeField(auto_now_add=True)
    undone_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"{self.action} {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("decks:decision", args=[self.pk])

    @property
    def can_be_undone(self) -> bool:
        return self.undone_at is None and self.action != Action.CLOSE_ROOM


class CardRuling(models.Model):
    """A ruling on a side's text, which applies in every version of every deck that has it."""

    class Action(models.TextChoices):
        BLACK = "black"
        DOWN = "down"

    key = models.CharField(max_length=24, db_index=True)
    action = models.CharField(max_length=5, choices=Action)
    decision = models.ForeignKey(Decision, models.PROTECT, null=True, blank=True, related_name="rulings")
    made_at = models.DateTimeField(auto_now_add=True)
    lifted_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"{self.action} {self.key}"


class BlackMark(models.Model):
    """A published card that its author has since marked black: see `decks.drafts.black_marks`."""

    deck = models.ForeignKey(Deck, models.CASCADE, related_name="+")
    card = models.OneToOneField(FrozenCard, models.CASCADE, related_name="black_mark")

    def __str__(self) -> str:
        return f"black {self.card_id}"


class Review(models.Model):
    """A request to list a version in the library."""

    class State(models.TextChoices):
        WAITING = "waiting"
        APPROVED = "approved"
        REJECTED = "rejected"
        WITHDRAWN = "withdrawn"

    deck = models.ForeignKey(Deck, models.CASCADE, related_name="reviews")
    version = models.OneToOneField(Version, models.CASCADE, related_name="review")
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    waiting_since = models.DateTimeField(default=timezone.now)
    decision = models.ForeignKey(Decision, models.PROTECT, null=True, blank=True, related_name="+")
    notes = models.JSONField(default=dict, blank=True)  # by card id

    class Meta:
        constraints = [models.UniqueConstraint(fields=["deck"], condition=Q(state="waiting"), name="one_review_waits")]
        indexes = [models.Index(fields=["state", "waiting_since"])]

    def __str__(self) -> str:
        return f"{self.version_id} {self.state}"

    def get_absolute_url(self) -> str:
        return reverse("decks:review", args=[self.pk])


class Report(models.Model):
    class Ground(models.TextChoices):
        ADULT = "adult", _("It is for adults, and not marked so")
        ABUSE = "abuse", _("Hate, harassment or threats")
        PRIVACY = "privacy", _("Someone’s private details")
        SPAM = "spam", _("Spam or advertising")
        COPIED = "copied", _("Copied without permission")
        OTHER = "other", _("Something else")

    case = models.ForeignKey(Case, models.CASCADE, related_name="reports")
    ground = models.CharField(max_length=10, choices=Ground)
    text = models.TextField(max_length=MAX_REASON_LENGTH, blank=True)
    side_key = models.CharField(max_length=24, blank=True)
    room = models.JSONField(null=True, blank=True)  # its players and recent chat, at the time
    # Kept to thank them, and to count them once. No page shows either, not even to a moderator.
    reporter = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    source = models.CharField(max_length=32, blank=True)
    made_at = models.DateTimeField(auto_now_add=True)
    answer = models.ForeignKey(Decision, models.PROTECT, null=True, blank=True, related_name="reports")

    def __str__(self) -> str:
        return f"{self.ground} {self.pk}"


class Appeal(models.Model):
    class State(models.TextChoices):
        WAITING = "waiting"
        GRANTED = "granted"
        DECLINED = "declined"

    decision = models.ForeignKey(Decision, models.PROTECT, related_name="appeals")
    deck = models.ForeignKey(Deck, models.CASCADE, related_name="appeals")
    by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    text = models.TextField(max_length=MAX_REASON_LENGTH)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    answer = models.TextField(max_length=MAX_REASON_LENGTH, blank=True)
    waiting_since = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["decision", "deck"], name="one_appeal_per_deck")]

    def __str__(self) -> str:
        return f"{self.decision_id} {self.state}"

    def get_absolute_url(self) -> str:
        return reverse("decks:decision", args=[self.decision_id])


class AuditEntry(models.Model):
    """An entry of the audit log. The database refuses to change or delete one: see `decks.audit_lock`.

    So it has no foreign keys, and its numbers may refer to deleted rows.
    """

    at = models.DateTimeField(default=timezone.now)
    moderator = models.CharField(max_length=150)
    action = models.CharField(max_length=10, choices=Action.choices + Act.choices)
    subject = models.CharField(max_length=150, blank=True)  # a deck's title or a room's code
    reason = models.TextField(blank=True)
    decision_number = models.BigIntegerField(null=True, blank=True, db_index=True)
    person_number = models.BigIntegerField(null=True, blank=True)

    class Meta:
        verbose_name_plural = "audit log"

    def __str__(self) -> str:
        return f"{self.moderator} {self.action} {self.decision_number}"
